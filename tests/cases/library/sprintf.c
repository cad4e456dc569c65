/* The sprintf family writes its buffer, truncates, and returns the whole length. */
#define _GNU_SOURCE
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char text[40];

static int put(size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}

int main(void)
{
    char *allocated;
    assert(sprintf(text, "%s%c%-4d|%+05d", "id", '=', -7, 42) == 13 && !strcmp(text, "id=-7  |+0042"));
    assert(put(40, "%#lx %hhu %.*s%%", 1ul << 40, 257, 2, "abc") == 19 && !strcmp(text, "0x10000000000 1 ab%"));
    assert(put(4, "%u", 123456) == 6 && !strcmp(text, "123") && text[4] == '0');
    assert(snprintf(NULL, 0, "%8o", 8) == 8);
    assert(asprintf(&allocated, "%X", 255) == 2 && !strcmp(allocated, "FF"));
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE

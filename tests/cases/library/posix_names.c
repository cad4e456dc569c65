/* Without _GNU_SOURCE, strerror_r is the POSIX function, which fills its buffer. */
#include <assert.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int scan(const char *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int count = vsscanf(text, format, arguments);
    va_end(arguments);
    return count;
}

int main(void)
{
    char text[24];
    assert(strerror_r(EPIPE, text, sizeof text) == 0 && !strcmp(text, "Broken pipe"));
    assert(strerror_r(EPIPE, text, 12) == 0 && !strcmp(text, "Broken pipe"));
    assert(strerror_r(EPIPE, text, 7) == ERANGE && !strcmp(text, "Broken"));
    assert(strerror_r(EPERM, text, 0) == ERANGE && !strcmp(text, "Broken"));

    int port = 0;
    assert(scan("host:80", "%[^:]:%d", text, &port) == 2 && !strcmp(text, "host") && port == 80);
    assert(scan(" ", "%d", &port) == EOF && scan("x", "%d", &port) == 0 && port == 80);

    assert(atof("0.1") == 0.1 && atof("-12.5s") == -12.5 && atof(".5") == 0.5);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE

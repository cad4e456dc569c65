/* Functions that glibc has since 2.38, so this file need not link natively. */
#include <assert.h>
#include <string.h>

size_t strlcpy(char *, const char *, size_t), strlcat(char *, const char *, size_t);
long __isoc23_strtol(const char *, char **, int);
unsigned long __isoc23_strtoul(const char *, char **, int);

int main(void)
{
    char text[6] = "?", *end;
    assert(strlcpy(text, "abc", 0) == 3 && !strcmp(text, "?"));
    assert(strlcpy(text, "abcdef", sizeof text) == 6 && !strcmp(text, "abcde"));
    assert(strlcpy(text, "ab", sizeof text) == 2 && !memcmp(text, "ab\0de", 6));
    assert(strlcat(text, "c", sizeof text) == 3 && !strcmp(text, "abc"));
    assert(strlcat(text, "xyz", 2) == 5 && !strcmp(text, "abc"));
    assert(strlcat(text, "xyz", sizeof text) == 6 && !strcmp(text, "abcxy"));

    assert(__isoc23_strtol("-0b101", &end, 0) == -5 && !*end);
    assert(__isoc23_strtoul("0B112", &end, 2) == 3 && *end == '2');
    assert(__isoc23_strtol("0b2", &end, 0) == 0 && *end == 'b');
    assert(__isoc23_strtol("0b1", &end, 16) == 0xb1);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: the copies are as POSIX.1-2024 defines them, and the binary prefix as C23 does

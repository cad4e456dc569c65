/* What printf and its kin return, and what they store for %n. */
#define _GNU_SOURCE
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    return vfprintf(stderr, format, arguments);
}

int main(void)
{
    char format[] = "ab%n", text[32], *made;
    signed char small;
    short medium;
    int plain;
    long long wide = -1;
    printf(format, &plain);
    assert(plain == 2 && printf("%5d%s", 7, "abc") == 8 && say("%x%hhn|", 255, &small) == 3 && small == 2);
    fprintf(stdout, "%c%hn", 'x', &medium);
    assert(medium == 1 && snprintf(text, 2, "%lld%lln", -12345678901ll, &wide) == 12 && wide == 12);
    assert(asprintf(&made, "%zu%n", sizeof wide, &plain) == 1 && plain == 1 && !strcmp(made, "8"));
    assert(fprintf(stdin, "a") < 0 && ferror(stdin) && puts("") >= 0);

    float ratio;
    double scale;
    assert(sscanf("0.25 -1.5e2x", "%f%lf%n", &ratio, &scale, &plain) == 2 && ratio == 0.25 && scale == -150 && plain == 11);
    assert(strtof(" 0.1", 0) == 0.1f && strtod("12e-3", 0) == 0.012);
    assert(!strcmp(strerror(-12), "Unknown error -12") && !strcmp(strerror(1000), "Unknown error 1000"));
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE

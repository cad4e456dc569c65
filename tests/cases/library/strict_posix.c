/* A program that asks for strict POSIX gets the versions to which glibc's headers rename its calls. */
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(void)
{
    char *argv[] = {"program", "operand", "-a", NULL}, text[32];
    assert(optind == 1 && getopt(3, argv, "a") == -1 && optind == 1);
    assert(strerror_r(EPERM, text, sizeof text) == 0 && !strcmp(text, "Operation not permitted"));
    errno = 0;
    assert(strtod("2.5", NULL) == 2.5 && errno == 0);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// NATIVE

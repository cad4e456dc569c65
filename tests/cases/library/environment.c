/* The environment, the name of the program and the locale. */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <libintl.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int tries, is_named;

int main(int argc, char **argv, char **envp)
{
    tries = getenv("TRIES") ? atoi(secure_getenv("TRIES")) : 0;
    is_named = !strcmp(program_invocation_short_name, "ping");
    assert(envp == environ && program_invocation_name == argv[0] && !getenv("TRIE") && !getenv(""));

    static char entry[] = "B=2";
    assert(clearenv() == 0 && !getenv("TRIES") && setenv("A", "1", 0) == 0 && setenv("A", "x", 0) == 0 && !putenv(entry));
    entry[2] = '3';
    assert(!strcmp(environ[0], "A=1") && !strcmp(getenv("B"), "3") && !environ[2]);
    assert(setenv("A", "", 1) == 0 && !*getenv("A") && unsetenv("A") == 0 && environ[0] == entry && !environ[1]);
    assert(setenv("A=", "", 1) == -1 && errno == EINVAL);

    assert(!strcmp(setlocale(LC_ALL, ""), "C") && !strcmp(setlocale(LC_NUMERIC, "POSIX"), "C"));
    assert(!strcmp(localeconv()->decimal_point, ".") && !*localeconv()->thousands_sep && !strcmp(gettext("a"), "a"));

    setenv("POSIXLY_CORRECT", "", 1);
    assert(getopt(3, (char *[]){"", "operand", "-v", 0}, "v") == -1);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE
//
// RUN: --env TRIES=3 --argv0 /bin/ping --prop 'Emax tries + 10 * is_named'
// VALUE: 13

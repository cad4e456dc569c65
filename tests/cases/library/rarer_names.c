/* The rarer names of the functions on numbers, strings, blocks and sets of signals. */
#define _GNU_SOURCE
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void numbers(void)
{
    char *end;
    assert(atoll(" -9000000000x") == -9000000000 && strtoimax("0x1f", NULL, 0) == 31);
    assert(strtoll("9223372036854775808", NULL, 10) == LLONG_MAX && errno == ERANGE);
    assert(strtoull("-1", NULL, 10) == ULLONG_MAX && strtoumax("0178", &end, 0) == 15 && *end == '8');
    assert(llabs(-(1ll << 40)) == 1ll << 40 && imaxabs(-3) == 3 && ffsll(1ll << 40) == 41 && !ffsll(0));
    assert(lldiv(-7, 2).quot == -3 && lldiv(-7, 2).rem == -1 && imaxdiv(7, -2).rem == 1);
    assert((isascii)(127) && !(isascii)(128) && !(isascii)(-1) && (toascii)(0xe9) == 0x69);
    assert((*__ctype_tolower_loc())['Q'] == 'q' && (*__ctype_toupper_loc())['q'] == 'Q');
}

static void print_twice(char *fixed, char **fresh, const char *format, ...)
{
    va_list first, second;
    va_start(first, format);
    va_copy(second, first);
    assert(vsprintf(fixed, format, first) == vasprintf(fresh, format, second));
    va_end(second);
    va_end(first);
}

static void strings(void)
{
    char text[16] = ",a,,b,a", *rest, *fresh;
    assert(index(text, 'a') == text + 1 && rindex(text, 'a') == text + 6 && !index(text, 'c'));
    assert(!bcmp(text, ",ab", 2) && bcmp(text, ",ab", 3));
    assert(!strcmp(strtok_r(text, ",", &rest), "a") && !strcmp(strtok_r(NULL, ",", &rest), "b"));
    assert(strtok_r(NULL, ",", &rest) == text + 6 && !strtok_r(NULL, ",", &rest));
    print_twice(text, &fresh, "%s=%03d", "n", 7);
    assert(!strcmp(text, "n=007") && !strcmp(fresh, text));
    explicit_bzero(text + 1, 2);
    assert(!memcmp(text, "n\0\00007", 5));
}

static void blocks(void)
{
    void *block = NULL;
    assert(posix_memalign(&block, 24, 8) == EINVAL && !block);
    assert(!posix_memalign(&block, 64, 8) && (uintptr_t)block % 64 == 0);
    assert((uintptr_t)aligned_alloc(256, 256) % 256 == 0 && (uintptr_t)memalign(32, 1) % 32 == 0);
}

static void signal_sets(void)
{
    sigset_t set;
    assert(!sigfillset(&set) && !sigdelset(&set, SIGINT));
    assert(sigismember(&set, SIGTERM) == 1 && sigismember(&set, SIGINT) == 0);
    assert(sigdelset(&set, 0) == -1 && errno == EINVAL);
    assert(SIGRTMIN == 34 && SIGRTMAX == 64);
    sigprocmask(SIG_BLOCK, &set, NULL);
    raise(SIGUSR1);
    assert(!sigpending(&set) && sigismember(&set, SIGUSR1) && !sigismember(&set, SIGUSR2));
}

int main(void)
{
    numbers();
    strings();
    blocks();
    signal_sets();
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE

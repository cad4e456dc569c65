/* Each way to exit runs its own handlers. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdlib.h>

int ran;

static void quickly(void) { ran = ran * 10 + 1; }
static void slowly(void) { ran = ran * 10 + 2; }
static void with_status(int status, void *base) { ran = ran * 10 + (status == 259) * *(int *)base; }

int main(void)
{
    static int base = 3;
    at_quick_exit(quickly);
    atexit(slowly);
    on_exit(with_status, &base);
    switch (uniform(4)) {
    case 0: quick_exit(3);
    case 1: exit(259);
    case 2: pthread_exit(0);
    }
    _Exit(3);
}

// RUN: --prop 'Emax ran'
// VALUE: 35/4
// WHY: (1 + 32 + 2 + 0) / 4
//
// RUN: --prop 'Pmax exit_status == 3'
// VALUE: 3/4

/* A number that the abstraction does not know may be 0, and what is done with it then is what is done with a null pointer. */
#include <qprover.h>
#include <stdio.h>
#include <stdlib.h>

extern unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    unsigned x = __VERIFIER_nondet_uint(), y = __VERIFIER_nondet_uint();
#if STYLE == 1
    return *(volatile int *)((unsigned long)(x - y) << 16);
#elif STYLE == 2
    return x == y ? 0 : *(volatile int *)((unsigned long)(x - y) << 16);
#else
    if (x < y || y < x)
        return 0;
#if STYLE == 3
    free((void *)(unsigned long)((x ^ y) & 1));
#else
    printf("%.*s", (int)(x - y), (char *)0);
#endif
#endif
}

// RUN: -D STYLE=1 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// ENCLOSES: 1

// RUN: -D STYLE=2 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=3 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=4 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

/* A loop's test is the one that has just been passed. Its answer holds for the first turn, and not for the second. */
#include <qprover.h>

int __VERIFIER_nondet_int(void);

bool once;

int main(void)
{
    /* This keeps listing from finding the run, so that invariants have their turn. */
    int waited = 0, previous = 0, current = 0;
    while (__VERIFIER_nondet_int() && waited < 50000000)
        waited++;
    int left = __VERIFIER_nondet_int();
    if (left > 0) {
#if STYLE == 1
        while (left > 0) {
            left--;
            previous = current;
            current = 7;
        }
#elif STYLE == 2
        for (; left > 0; left /= 2)
            previous = current, current = 7;
#else
    again:
        if (left > 0) {
            previous = current;
            current = left--;
            goto again;
        }
#endif
        once = previous == 0 && waited >= 50000000;
    }
    return 0;
}

// RUN: -D STYLE=1 --prop 'Pmax once' --max-refinements 8
// ENGINE: game
// ENCLOSES: 1
//
// RUN: -D STYLE=2 --prop 'Pmax once' --max-refinements 8
// ENGINE: game
// ENCLOSES: 1
//
// RUN: -D STYLE=3 --prop 'Pmax once' --max-refinements 8
// ENGINE: game
// ENCLOSES: 1

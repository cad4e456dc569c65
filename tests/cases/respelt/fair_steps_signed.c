/* loops/fair_steps.c, with a signed level that may go below zero. */
#include <qprover.h>

unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    long level = __VERIFIER_nondet_uint();
    do {
        int step = ndet(3) + 1;
        level += coin(0.5) ? -step : level < 4000000000 ? step : 0;
    } while (level > 0);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 1
// WHY: finitely many levels, and each turn lowers the level with probability 1/2

/* loops/fair_steps.c, with the level behind a pointer. */
#include <qprover.h>

unsigned __VERIFIER_nondet_uint(void);

static void lower(unsigned *level, unsigned step)
{
    while (step-- && *level)
        --*level;
}

int main(void)
{
    unsigned level = __VERIFIER_nondet_uint();
    for (unsigned step; level;) {
        step = 3 - ndet(3);
        if (uniform(2))
            lower(&level, step);
        else if (level < 4000000000u)
            level += step;
    }
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 1
// WHY: finitely many levels, and each turn lowers the level with probability 1/2

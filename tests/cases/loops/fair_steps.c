/* A level starts anywhere. The adversary picks the size of each step, and a fair coin its direction. */
#include <qprover.h>

#ifndef TOP
#define TOP 4000000000u
#endif

extern unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    unsigned level = __VERIFIER_nondet_uint();
    while (level != 0) {
        unsigned step = 1 + ndet(3);
        if (coin(0.5))
            level = level > step ? level - step : 0;
        else if (level < TOP)
            level += step;
    }
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 1
// WHY: finitely many levels, and each turn lowers the level with probability 1/2

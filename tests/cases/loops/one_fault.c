/* The adversary picks the length of a job. Exactly one fault is likeliest at neither extreme. */
#include <qprover.h>

#ifndef FAULT
#define FAULT 3e-9
#endif

extern unsigned __VERIFIER_nondet_uint(void);

int faults;

int main(void)
{
    unsigned steps = __VERIFIER_nondet_uint();
    for (unsigned step = 0; step < steps && faults < 2; step++)
        if (coin(FAULT))
            faults++;
    return 0;
}

// RUN: --prop 'Pmax faults == 1'
// ENGINE: game
// VALUE: 0.36787944172326148469
// WHY: n p (1 - p)^(n - 1), greatest at n = floor(1 / p)

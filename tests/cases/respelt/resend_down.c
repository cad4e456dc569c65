/* loops/resend.c, counting down, with an inner loop. */
#include <qprover.h>

unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    for (unsigned left = __VERIFIER_nondet_uint(); left != 0; left--)
        while (!coin(0.5))
            continue;
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 1
// WHY: blocks - acknowledged falls by 1/2 a turn on average

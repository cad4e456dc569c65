/* Send any number of blocks, each until it is acknowledged. */
#include <qprover.h>

extern unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    unsigned blocks = __VERIFIER_nondet_uint();
    unsigned acknowledged = 0;
    while (acknowledged < blocks)
        if (coin(0.5))
            acknowledged++;
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 1
// WHY: blocks - acknowledged falls by 1/2 a turn on average

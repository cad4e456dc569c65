/* loops/two_speeds.c, with a function for each way. */
#include <qprover.h>

unsigned __VERIFIER_nondet_uint(void);

static long careful(void)
{
    reward(3);
    return coin(0.1) ? 1 : -1;
}

static long hasty(void)
{
    reward(1);
    return coin(0.4) ? 1 : -1;
}

int main(void)
{
    for (long open = __VERIFIER_nondet_uint(); open;)
        open += ndet(2) ? hasty() : careful();
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 21474836475.0
// WHY: (2^32 - 1) times the greater cost per unit of drift, 1 / 0.2; a 64-bit wrap changes less than the tolerance

/* In how many ways can a message be cut into pieces of one or three blocks? The table has no room for exactly nine. */
#include <qprover.h>

extern int __VERIFIER_nondet_int(void);

static int ways(int blocks)
{
    if (blocks < 3)
        return 1;
    return ways(blocks - 1) + ways(blocks - 3);
}

int main(void)
{
    if (ways(__VERIFIER_nondet_int()) == 9)
        reach_error();
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
// WHY: ways(0..7) is 1, 1, 1, 2, 3, 4, 6, 9, so the adversary picks 7

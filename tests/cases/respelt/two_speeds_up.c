/* loops/two_speeds.c, counting up to the chosen size. */
#include <qprover.h>

unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    const long size = __VERIFIER_nondet_uint();
    long done = 0;
    while (done < size)
        switch (ndet(2)) {
        case 0:
            reward(1);
            done += 2 * coin(0.6) - 1;
            break;
        default:
            reward(3);
            done += 2 * coin(0.9) - 1;
        }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 21474836475.0
// WHY: (2^32 - 1) times the greater cost per unit of drift, 1 / 0.2; a 64-bit wrap changes less than the tolerance

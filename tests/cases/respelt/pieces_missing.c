/* loops/pieces.c, counting the missing pieces down. */
#include <qprover.h>

int main(void)
{
    for (unsigned missing = 1000000; missing; missing--)
        do
            reward(1);
        while ((unsigned)uniform(1000000) >= missing);
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 14392726.722865723631
// WHY: coupon collector: n times the nth harmonic number

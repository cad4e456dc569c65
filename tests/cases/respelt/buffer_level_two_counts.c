/* loops/buffer_level.c, with the used and the free cells. */
#include <qprover.h>

int main(void)
{
    unsigned used = 300000, unused = 700000;
    while (used && unused) {
        if (coin(0.5))
            used++, unused--;
        else
            used--, unused++;
        reward(1);
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 210000000000
// WHY: gambler's ruin: START (CELLS - START)

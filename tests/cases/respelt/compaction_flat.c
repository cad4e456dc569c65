/* loops/compaction.c, as one loop. */
#include <qprover.h>

int main(void)
{
    long first = 0, at = 0;
    while (first < 1000000) {
        reward(1);
        at += coin(0.8);
        if (at == 1000000)
            at = ++first;
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 625000625000
// WHY: n (n + 1) / 2 moves at 5/4 each

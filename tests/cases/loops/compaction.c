/* Merge SEGMENTS segments, one at a time. A merge moves a page for each segment that is left, and a move may fail. */
#include <qprover.h>

#ifndef SEGMENTS
#define SEGMENTS 1000000
#endif

int main(void)
{
    for (int left = SEGMENTS; left > 0; left--) {
        int moved = 0;
        while (moved < left) {
            reward(1);
            if (coin(0.8))
                moved++;
        }
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 625000625000
// WHY: n (n + 1) / 2 moves at 5/4 each

/* Fetch random pieces of a file until all have come. They are numbered in the order of their first arrival. */
#include <qprover.h>

#ifndef PIECES
#define PIECES 1000000
#endif

int main(void)
{
    int have = 0;
    while (have < PIECES) {
        reward(1);
        if (uniform(PIECES) >= have)
            have++;
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 14392726.722865723631
// WHY: coupon collector: n times the nth harmonic number

/* The level of a buffer moves by one in each tick, until the buffer is empty or full. */
#include <qprover.h>

#ifndef CELLS
#define CELLS 1000000
#endif
#ifndef START
#define START 300000
#endif
#ifndef RISE
#define RISE 0.5
#endif

int main(void)
{
    int level = START;
    while (level > 0 && level < CELLS) {
        reward(1);
        level += coin(RISE) ? 1 : -1;
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 210000000000
// WHY: gambler's ruin: START (CELLS - START)
//
// RUN: -D CELLS=1000000000 -D START=1000000 -D RISE=0.5000001 --prop Rmax
// ENGINE: game
// VALUE: 1643399769821821.3715
// WHY: gambler's ruin: (k - n (1 - r^k) / (1 - r^n)) / (q - p) with r = q / p

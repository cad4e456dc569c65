/* In each tick a queue either serves a job or gains one. How long until it is empty? */
#include <qprover.h>

#ifndef JOBS
#define JOBS 1000000000
#endif

int main(void)
{
    long queued = JOBS;
    while (queued > 0) {
        reward(1);
        queued += coin(0.75) ? -1 : 1;
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 2000000000.0
// WHY: JOBS / (0.75 - 0.25); a 64-bit wrap changes less than the tolerance
//
// RUN: -D JOBS=1 --prop Rmax
// ENGINE: game
// VALUE: 2.0
// WHY: JOBS / (0.75 - 0.25); a 64-bit wrap changes less than the tolerance

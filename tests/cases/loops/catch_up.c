/* A log grows by one entry in each round. In half of the rounds a follower copies up to seven entries. */
#include <qprover.h>

#ifndef LEAD
#define LEAD 1000000000
#endif

int main(void)
{
    long leader = LEAD, follower = 0;
    while (follower < leader) {
        reward(1);
        leader++;
        if (coin(0.5))
            follower += uniform(8);
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 1333333335.2194439092
// WHY: linear solve for leads up to 200, and slope 4/3 beyond; a 64-bit wrap changes less than the tolerance

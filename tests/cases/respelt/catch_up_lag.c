/* loops/catch_up.c, with just the lag. */
#include <qprover.h>

int main(void)
{
    long lag = 1000000000;
    do {
        reward(1);
        lag += 1 - (coin(0.5) ? 0 : uniform(8));
    } while (lag >= 1);
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 1333333335.2194439092
// WHY: linear solve for leads up to 200, and slope 4/3 beyond; a 64-bit wrap changes less than the tolerance

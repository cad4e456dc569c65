// Each retry waits for a random part of a window that doubles, up to a limit.
#include <qprover.h>
#include <stdlib.h>

int main(void)
{
    for (unsigned window = 1000; window <= 4000 && coin(0.5); window *= 2)
        reward(rand() % (window + 1));
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 6442449591901/8589934592
// WHY: the mean remainder of 2^31 values by 1001, 2001 and 4001, with the weights 1/2, 1/4 and 1/8

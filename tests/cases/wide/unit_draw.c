/* The usual way to toss a biased coin in C. */
#include <stdlib.h>

int lost;

int main(void)
{
    if ((double)rand() / RAND_MAX < 0.25)
        lost = 1;
    return 0;
}

// RUN: --prop 'Pmax lost'
// ENGINE: game
// VALUE: 1/4
// WHY: r / (2^31 - 1) < 1/4 just for r < 2^29

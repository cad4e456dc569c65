/* `drand48` is uniform over the multiples of 2^-48 below 1. */
#include <stdlib.h>

int lost, face;

int main(void)
{
#ifdef SEEDED
    srand48(7);
#endif
    lost = drand48() < 0.25;
#ifdef AGAIN
    srand48(7);
#endif
    face = 1 + (int)(drand48() * 4);
    return 0;
}

// RUN: --prop 'Pmax lost && face == 4'
// ENGINE: game
// VALUE: 1/16

// RUN: -D SEEDED --prop 'Pmax lost && face == 4'
// ENGINE: game
// VALUE: 1/16

// RUN: -D SEEDED -D AGAIN --prop 'Pmax lost && face == 4'
// ENGINE: game
// ENCLOSES: 0
// SAYS: a seed that may have been used before
// WHY: the second draw repeats the first, so a loss goes with the face 1

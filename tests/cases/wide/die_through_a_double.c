/* A draw is scaled to a die, and compared with a rate that is a variable. */
#include <stdlib.h>

int face, lost;

static int chance(float rate) { return rate > rand() / (RAND_MAX + 1.0); }

int main(void)
{
    face = 1 + (int)(rand() / (RAND_MAX + 1.0) * 6);
    for (float rate = 0.5f; rate > 0.2f && !lost; rate /= 2)
        lost = chance(rate);
    return 0;
}

// RUN: --prop 'Pmax face == 1'
// ENGINE: game
// VALUE: 357913942/2147483648
// WHY: the draws below 2^31 / 6
//
// RUN: --prop 'Pmax lost'
// ENGINE: game
// VALUE: 5/8
// WHY: 1/2 + 1/2 * 1/4

/* loops/scrub.c, as a loop over periods. */
#include <qprover.h>

bool lost;

static bool survives(int ticks)
{
    int flipped = 0;
    while (ticks--)
        if (coin(1e-7) && flipped++)
            return false;
    return true;
}

int main(void)
{
    for (long period = 0; period < 100000000 && !lost; period++)
        lost = !survives(1000);
    lost = lost || !survives(500);
    return 0;
}

// RUN: --prop 'Pmax lost'
// ENGINE: game
// VALUE: 0.3931458339043209475
// WHY: product over the periods of the chance of at most one upset

/* loops/clock_drift.c, counting the gains and the losses. */
#include <qprover.h>

long square_error;

int main(void)
{
    long gains = 0, losses = 0;
    for (unsigned left = 1000000000; left > 0; left--)
        if (coin(0.5))
            gains++;
        else
            losses++;
    square_error = (gains - losses) * (gains - losses);
    return 0;
}

// RUN: --prop 'Emax square_error'
// ENGINE: game
// VALUE: 1000000000
// WHY: the variance of a sum of TICKS fair signs

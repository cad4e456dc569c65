/* loops/clock_drift.c, with the clock in a struct. */
#include <qprover.h>

struct clock {
    int ticks, offset;
};

long square_error;

static long square(long x)
{
    return x * x;
}

int main(void)
{
    struct clock clock = {0};
    do
        clock.offset += uniform(2) * 2 - 1;
    while (++clock.ticks != 1000000000);
    square_error = square(clock.offset);
    return 0;
}

// RUN: --prop 'Emax square_error'
// ENGINE: game
// VALUE: 1000000000
// WHY: the variance of a sum of TICKS fair signs

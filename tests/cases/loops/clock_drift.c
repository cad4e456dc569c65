/* A clock gains or loses one unit in each tick. What is its mean square error at the end? */
#include <qprover.h>

#ifndef TICKS
#define TICKS 1000000000
#endif

long square_error;

int main(void)
{
    long offset = 0;
    for (int tick = 0; tick < TICKS; tick++)
        offset += coin(0.5) ? 1 : -1;
    square_error = offset * offset;
    return 0;
}

// RUN: --prop 'Emax square_error'
// ENGINE: game
// VALUE: 1000000000
// WHY: the variance of a sum of TICKS fair signs

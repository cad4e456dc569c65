/* A timer is drawn in floating point, and then cut to whole milliseconds. */
#include <qprover.h>
#include <stdlib.h>

bool early;

int main(void)
{
    unsigned milliseconds = SECONDS * (drand48() + 0.5) * 1000;
    early = milliseconds < SECONDS * 750;
    return 0;
}

// RUN: -D SECONDS=4 --prop 'Pmax early'
// ENGINE: game
// VALUE: 1/4
//
// RUN: -D SECONDS=256 --prop 'Pmax early'
// ENGINE: game
// VALUE: 1/4
//
// RUN: -D SECONDS=65536 --prop 'Pmax early' --max-refinements 0
// ENGINE: game
// ENCLOSES: 1/4
// SAYS: scaling a value to so many integers

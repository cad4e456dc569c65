/* What is not modelled on the way into a loop is the abstraction's to pick, and not the adversary's. */
#include <qprover.h>
#include <stdlib.h>

bool fail;

int main(void)
{
    double u = rand() / 2147483648.0;
    long i = 0;
    if (u * u > 2.0 && coin(0.5))
        fail = true;
    for (; i < 1000000000 && !fail; i++)
        fail = coin(1e-9);
    return 0;
}

// RUN: --prop 'Pmax fail' --max-refinements 6
// ENGINE: game
// ENCLOSES: 0.63212055901249739907
// WHY: the square is below 1, so 1 - (1 - 1e-9)^1e9

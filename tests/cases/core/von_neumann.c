// Von Neumann's fair bit from a biased coin. It stays fair when the adversary picks the bias
// for each pair of flips, and does not when the bias can DRIFT between the two flips.
#include <stdbool.h>

#ifndef DRIFT
#define DRIFT 0
#endif

bool bit;

static bool flip(int heavy)
{
    return heavy ? coin(2.0 / 3) : coin(0.25);
}

int main(void)
{
    bool second;
    do {
        int heavy = ndet(2);
        bit = flip(heavy);
        if (DRIFT)
            heavy = ndet(2);
        second = flip(heavy);
    } while (bit == second);
    return 0;
}

// RUN: --prop 'Pmin bit'
// VALUE: 1/2
// WHY: closed form pq/(pq+qp); Storm exact
//
// RUN: --prop 'Pmax bit' -D DRIFT=1
// VALUE: 6/7
// WHY: closed form (2/3*3/4)/(2/3*3/4+1/3*1/4); Storm exact

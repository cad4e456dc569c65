// Each pass has a tiny chance to abort, under every adversary. The reward until "end" is
// infinite, while the reward until either way out is finite.
#include <stdlib.h>

int main(void)
{
    do {
        reward(1.5);
        if (coin(0.000000001))
            abort();
    } while (coin(0.5));
    return 0;
}

// RUN: --prop Rmin
// VALUE: inf
// WHY: the run misses "end" with positive probability; Storm exact
//
// RUN: --prop 'Rmax=? [ F "end" | "abort" ]'
// VALUE: 3000000000/1000000001
// WHY: closed form 3/(1+e), e = 1/10^9; Storm exact

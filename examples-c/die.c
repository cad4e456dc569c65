/* A loop with no bound. Three fair coins give a number below 8, and a die wants one below 6, so the rest are
 * thrown again. `reward` counts the coins. */
#include <qprover.h>

int face;

int main(void)
{
    do {
        face = 0;
        for (int bit = 0; bit < 3; bit++) {
            face = 2 * face + coin(0.5);
            reward(1);
        }
    } while (face >= 6);
    face++;
    return 0;
}

// RUN: --prop 'Pmax face == 6' --exact
// VALUE: 1/6
// WHY: the six numbers that are kept are equally likely
//
// RUN: --prop 'Emax face'
// VALUE: 3.5
// WHY: (1 + 2 + 3 + 4 + 5 + 6) / 6
//
// RUN: --prop Rmax
// VALUE: 4
// WHY: 3 coins a try, and 8/6 tries

// Retry until a frame gets through, at a power that the adversary picks each time. Three rewards
// are kept apart; their amounts are decimals and quotients.
#include <qprover.h>

int main(void)
{
    bool delivered = false;
    while (!delivered) {
        reward(1);
        if (ndet(2)) {
            named_reward("energy", 0.7);
            delivered = coin(0.9);
        } else {
            named_reward("energy", 0.1);
            named_reward("delay", 1.0 / 3);
            delivered = coin(0.4);
        }
    }
    return 0;
}

// RUN: --prop Rmax
// VALUE: 5/2
// WHY: closed form 1/(2/5); Storm exact
//
// RUN: --prop Rmin
// VALUE: 10/9
// WHY: closed form 1/(9/10); Storm exact
//
// RUN: --prop 'R{"energy"}max'
// VALUE: 7/9
// WHY: closed form (7/10)/(9/10); Storm exact
//
// RUN: --prop 'R{"delay"}max' --exact
// VALUE: 5/6
// WHY: closed form (1/3)/(2/5); Storm exact
//
// RUN: --prop 'R<=2.5 [ F "end" ]'
// VERDICT: holds
// WHY: Rmax is 5/2: closed form 1/(2/5); Storm exact
//
// RUN: --prop 'R<=2 [ F "end" ]'
// VERDICT: violated
// WHY: Rmax is 5/2: closed form 1/(2/5); Storm exact
//
// RUN: --prop 'P>=1 [ F "end" ]'
// VERDICT: holds
// WHY: Pmin is 1: every try succeeds with at least 2/5; Storm exact

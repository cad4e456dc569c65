/* Named costs and a deadline. A sender tries three times, and doubles its wait after each loss. The
 * adversary picks the quality of the link for each try. */
#include <qprover.h>

#ifndef TRIES
#define TRIES 3
#endif

bool delivered;

int main(void)
{
    for (int try = 0, wait_ms = 10; try < TRIES; try++, wait_ms *= 2) {
        double loss = ndet(2) ? 0.5 : 0.2;
        named_reward("tries", 1);
        if (!coin(loss)) {
            delivered = true;
            break;
        }
        named_reward("ms", wait_ms);
    }
    return 0;
}

// RUN: --prop 'R{"tries"}max'
// VALUE: 1.75
// WHY: 1 + 0.5 + 0.5^2
//
// RUN: --prop 'R{"ms"}min'
// VALUE: 3.12
// WHY: 10 * 0.2 + 20 * 0.2^2 + 40 * 0.2^3
//
// RUN: --prop 'Pmin delivered' --const TRIES=4
// VALUE: 15/16
// WHY: 1 - 0.5^4
//
// RUN: --prop 'Pmin=? [ F{"ms"}<=10 delivered ]'
// VALUE: 0.75
// WHY: there is time for two tries, 1 - 0.5^2

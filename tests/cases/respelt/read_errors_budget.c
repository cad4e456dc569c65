/* loops/read_errors.c, spending the budget, and stopping when it is gone. */
#include <qprover.h>
#include <stdint.h>

bool over_budget;

int main(void)
{
    int budget = 120;
    for (uint64_t left = 10000000000; left != 0; left--)
        if (coin(1e-8) && budget-- == 0) {
            over_budget = true;
            break;
        }
    return 0;
}

// RUN: --prop 'Pmax over_budget'
// ENGINE: game
// VALUE: 0.022669328522246204286
// WHY: binomial tail

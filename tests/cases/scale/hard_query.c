// To show that no two factors give this number takes SAT longer than its first budget.
#include <qprover.h>

int main(void)
{
    while (coin(0.5))
        if ((unsigned)ndet(1 << 15) * ndet(1 << 15) == 268435399)
            return 1;
    return 0;
}

// RUN: --prop 'Pmax exit_status == 1'
// ENGINE: game
// VALUE: 0
// WHY: that number is prime

// In an expected value, a run that hangs or aborts counts 0 whatever its variables hold.
#include <stdlib.h>

unsigned long balance;

int main(void)
{
    balance = 4000000000UL;
    if (coin(0.25))
        abort();
    if (ndet(2)) {
        balance *= 3;
        if (coin(0.5)) {
            for (;;) {
            }
        }
    }
    return 0;
}

// RUN: --prop 'Emax balance'
// VALUE: 4500000000
// WHY: closed form 3/4 * 1/2 * 12*10^9; Storm exact
//
// RUN: --prop 'Emin balance'
// VALUE: 3000000000
// WHY: closed form 3/4 * 4*10^9; Storm exact

/* loops/one_fault.c, counting the chosen length down. */
#include <qprover.h>

unsigned __VERIFIER_nondet_uint(void);

int faults;

int main(void)
{
    unsigned left = __VERIFIER_nondet_uint();
    while (left-- > 0) {
        faults += coin(3e-9);
        if (faults > 1)
            break;
    }
    return 0;
}

// RUN: --prop 'Pmax faults == 1'
// ENGINE: game
// VALUE: 0.36787944172326148469
// WHY: n p (1 - p)^(n - 1), greatest at n = floor(1 / p)

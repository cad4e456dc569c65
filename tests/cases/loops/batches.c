/* Work through any number of batches. The adversary picks the size of each when it is opened. */
#include <qprover.h>

extern unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    unsigned batches = __VERIFIER_nondet_uint();
    unsigned items = 0;
    while (batches > 0 || items > 0) {
        if (items > 0) {
            if (coin(0.9))
                items--;
        } else {
            items = __VERIFIER_nondet_uint();
            if (coin(0.5))
                batches--;
        }
    }
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 1
// WHY: each batch ends almost surely, and closes for good with probability 1/2

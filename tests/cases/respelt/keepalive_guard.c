/* loops/keepalive.c, with a wide choice under a guard, counting down. */
#include <qprover.h>

unsigned __VERIFIER_nondet_uint(void);

bool closed;

int main(void)
{
    unsigned polls = __VERIFIER_nondet_uint();
    if (polls >= 2000000000)
        return 0;
    for (int spare = 3; polls && !closed; polls--) {
        spare = coin(0.001) ? spare - 1 : 3;
        closed = !spare;
    }
    return 0;
}

// RUN: --prop 'Pmax closed'
// ENGINE: game
// VALUE: 0.86439377588688009282
// WHY: the longest session is best; power of the 3-state matrix of one poll

// Zeroconf: pick an address, probe for an owner, and start again on a reply. A goto out of
// a loop makes the cycle; a failed assert is the collision.
#include <assert.h>

#define PROBES 4

int main(void)
{
    bool taken;
pick:
    taken = coin(1.0 / 8);
    for (int probe = 0; probe < PROBES; probe++) {
        if (taken && !coin(0.2))
            goto pick;
    }
    assert(!taken);
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// VALUE: 1/4376
// WHY: closed form qp^4/(1-q+qp^4), q = 1/8, p = 1/5; Storm exact
//
// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 4375/4376
// WHY: closed form (1-q)/(1-q+qp^4), q = 1/8, p = 1/5; Storm exact

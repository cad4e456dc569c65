/* loops/jammer.c, with a wide choice and a clock that steps by 20. */
#include <qprover.h>
#include <stdint.h>

unsigned __VERIFIER_nondet_uint(void);

bool broken;

int main(void)
{
    int charge = 3, missed = 0;
    uint64_t now = 0;
    while (1) {
        bool jam = (__VERIFIER_nondet_uint() & 1) && charge;
        charge += jam ? -1 : charge != 3 && coin(0.25);
        missed = (missed + 1) * coin(jam ? 0.1 : 0.001);
        now += 20;
        if (missed > 5 || now >= 2000000000000)
            break;
    }
    broken = missed > 5;
    return 0;
}

// RUN: --prop 'Pmax broken'
// ENGINE: game
// VALUE: 0.92306573819787778368
// WHY: backward induction until all 24 survival values shrink by one ratio, then its power

/* A jammer has charge for three slots, and may regain some while it rests. RUN losses in a row break the link. */
#include <qprover.h>

#ifndef SLOTS
#define SLOTS 100000000000
#endif
#ifndef RUN
#define RUN 6
#endif

bool broken;

int main(void)
{
    int charge = 3, missed = 0;
    for (long slot = 0; slot < SLOTS && !broken; slot++) {
        bool jam = charge > 0 && ndet(2);
        if (jam)
            charge--;
        else if (charge < 3 && coin(0.25))
            charge++;
        missed = coin(jam ? 0.1 : 0.001) ? missed + 1 : 0;
        broken = missed == RUN;
    }
    return 0;
}

// RUN: --prop 'Pmax broken'
// ENGINE: game
// VALUE: 0.92306573819787778368
// WHY: backward induction until all 24 survival values shrink by one ratio, then its power

/* loops/jammer.c, with the jammer in a function, counting down. */
#include <qprover.h>
#include <stdint.h>

bool broken;

static bool jams(void)
{
    static int spent;
    if (spent < 3 && ndet(2) == 0) {
        spent++;
        return true;
    }
    if (spent && coin(0.25))
        spent--;
    return false;
}

int main(void)
{
    int run = 0;
    for (uint64_t left = 100000000000; left > 0; left--) {
        if (!(jams() ? coin(0.1) : coin(0.001))) {
            run = 0;
        } else if (++run >= 6) {
            broken = true;
            break;
        }
    }
    return 0;
}

// RUN: --prop 'Pmax broken'
// ENGINE: game
// VALUE: 0.92306573819787778368
// WHY: backward induction until all 24 survival values shrink by one ratio, then its power

/* loops/scrub.c, counting down, with a flag for the first upset. */
#include <qprover.h>

bool lost;

int main(void)
{
    bool is_hit = false;
    for (long long left = 100000000500; left > 0 && !lost; left--) {
        if (left % 1000 == 500)
            is_hit = false;
        if (coin(1e-7))
            lost = is_hit, is_hit = true;
    }
    return 0;
}

// RUN: --prop 'Pmax lost'
// ENGINE: game
// VALUE: 0.3931458339043209475
// WHY: product over the periods of the chance of at most one upset

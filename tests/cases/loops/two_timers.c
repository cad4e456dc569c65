/* Two counters move together, and one of them starts again and again. No summary covers that. */
#include <qprover.h>

bool lost;

int main(void)
{
    bool is_hit = false;
    int timer = 1000;
    for (long long left = 100000000500; left > 0 && !lost; left--) {
        if (coin(1e-7))
            lost = is_hit, is_hit = true;
        if (--timer == 0)
            timer = 1000, is_hit = false;
    }
    return 0;
}

// RUN: --prop 'Pmax lost' --max-refinements 3
// ENGINE: game
// ENCLOSES: 0.3931458339043209475
// SAYS: the loop over `main::left`: the other variables have too many values
// WHY: as in scrub.c

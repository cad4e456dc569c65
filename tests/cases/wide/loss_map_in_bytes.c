/* Three neighbours are lost in a window whose bitmap is an array, walked by a pointer. */
#include <qprover.h>

bool beyond_repair;

int main(void)
{
    struct { unsigned char lost[64]; } window = {0};
    unsigned char *at = window.lost;
    do {
        if (!coin(0.1))
            continue;
        *at = 1;
    } while (++at != window.lost + 64);
    for (at = window.lost + 2; at < window.lost + 64; at++)
        if (at[0] && at[-1] && at[-2]) {
            beyond_repair = true;
            break;
        }
    return 0;
}

// RUN: --prop 'Pmax beyond_repair'
// ENGINE: game
// VALUE: 0.054529005690666559216
// WHY: a run of three in 64 trials, by a 3-state recurrence

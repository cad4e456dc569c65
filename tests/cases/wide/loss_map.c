/* A receiver marks the lost frames of a window. Its code cannot mend three neighbours. */
#include <qprover.h>
#include <stdint.h>

#ifndef WINDOW
#define WINDOW 64
#endif

bool beyond_repair;

int main(void)
{
    uint64_t lost = 0;
    for (int frame = 0; frame < WINDOW; frame++)
        if (coin(0.1))
            lost |= UINT64_C(1) << frame;
    beyond_repair = (lost & lost >> 1 & lost >> 2) != 0;
    return 0;
}

// RUN: --prop 'Pmax beyond_repair'
// ENGINE: game
// VALUE: 0.054529005690666559216
// WHY: a run of three in 64 trials, by a 3-state recurrence

/* loops/upset.c, as two loops that run to their ends. */
#include <qprover.h>

bool flipped;

int main(void)
{
    for (int second = 0; second != 1000000; ++second)
        for (int cycle = 1000000; cycle != 0; --cycle)
            flipped |= coin(1e-12);
    return 0;
}

// RUN: --prop 'Pmax flipped'
// ENGINE: game
// VALUE: 0.63212055882874161813
// WHY: 1 - (1 - UPSET)^CYCLES

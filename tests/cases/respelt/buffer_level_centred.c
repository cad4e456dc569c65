/* loops/buffer_level.c, as an offset from the start, in a function. */
#include <qprover.h>

static bool step(long *offset)
{
    *offset += 2 * uniform(2) - 1;
    reward(1);
    return *offset != -300000 && *offset != 700000;
}

int main(void)
{
    long offset = 0;
    while (step(&offset))
        continue;
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 210000000000
// WHY: gambler's ruin: START (CELLS - START)

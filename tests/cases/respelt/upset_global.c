/* loops/upset.c, with a global counter and `exit`. */
#include <qprover.h>
#include <stdint.h>
#include <stdlib.h>

bool flipped;
static uint64_t clock_now = 5;

static void tick(void)
{
    clock_now += 1;
    if (coin(1e-12)) {
        flipped = true;
        exit(0);
    }
}

int main(void)
{
    const uint64_t end = clock_now + 1000000000000;
    do
        tick();
    while (clock_now != end);
    return 0;
}

// RUN: --prop 'Pmax flipped'
// ENGINE: game
// VALUE: 0.63212055882874161813
// WHY: 1 - (1 - UPSET)^CYCLES

/* A register may be upset in each clock cycle, which a scheduler runs through a function pointer. */
#include <qprover.h>
#include <stdint.h>

bool flipped;

static bool tick(void)
{
    flipped = coin(1e-12);
    return !flipped;
}

static void run(bool (*task)(void), uint64_t cycles)
{
    while (cycles-- > 0 && task())
        continue;
}

int main(void)
{
    run(tick, 1000000000000);
    return 0;
}

// RUN: --prop 'Pmax flipped'
// ENGINE: game
// VALUE: 0.63212055882874161813
// WHY: 1 - (1 - 1e-12)^1e12

/* Paths through a pointer to a function are in different functions at once, and must not be merged there. */
#include <qprover.h>
#include <stdint.h>

bool beyond_repair;

static uint64_t mark(uint64_t map, int frame) { return map | UINT64_C(1) << frame; }
static uint64_t clear(uint64_t map, int frame) { return map & ~(UINT64_C(1) << frame); }

int main(void)
{
    uint64_t lost = 0;
    for (int frame = 0; frame < 64; frame++)
        lost = (coin(0.1) ? mark : clear)(lost, frame);
    beyond_repair = (lost & lost >> 1 & lost >> 2) != 0;
    return 0;
}

// RUN: --prop 'Pmax beyond_repair'
// ENGINE: game
// VALUE: 0.054529005690666559216
// WHY: a run of three in 64 trials, by a 3-state recurrence

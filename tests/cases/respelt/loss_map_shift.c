/* wide/loss_map.c, with a shift register of what arrived. */
#include <qprover.h>
#include <stdint.h>

bool beyond_repair;

int main(void)
{
    uint64_t arrived = 0;
    for (int left = 64; left; left--)
        arrived = arrived << 1 | coin(0.9);
    for (int frame = 0; frame <= 61; frame++)
        beyond_repair |= (arrived >> frame & 7) == 0;
    return 0;
}

// RUN: --prop 'Pmax beyond_repair'
// ENGINE: game
// VALUE: 0.054529005690666559216

/* A register may be upset in each of CYCLES clock cycles. */
#include <qprover.h>
#include <stdint.h>

#ifndef CYCLES
#define CYCLES 1000000000000
#endif
#ifndef UPSET
#define UPSET 1e-12
#endif

bool flipped;

int main(void)
{
    for (uint64_t cycle = 0; cycle < CYCLES && !flipped; cycle++)
        flipped = coin(UPSET);
    return 0;
}

// RUN: --prop 'Pmax flipped'
// ENGINE: game
// VALUE: 0.63212055882874161813
// WHY: 1 - (1 - UPSET)^CYCLES

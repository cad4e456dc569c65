/* Count the attempts until one meets a hard target. */
#include <qprover.h>
#include <stdint.h>

#ifndef HIT
#define HIT 1e-8
#endif

uint64_t attempts;

int main(void)
{
    do
        attempts++;
    while (!coin(HIT));
    return 0;
}

// RUN: --prop 'Emax attempts'
// ENGINE: game
// VALUE: 100000000.0
// WHY: 1 / HIT; a 64-bit wrap changes less than the tolerance

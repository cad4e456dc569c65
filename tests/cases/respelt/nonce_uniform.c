/* loops/nonce.c, with a draw against the target, counting through a pointer. */
#include <qprover.h>
#include <stdint.h>

uint64_t attempts;

static bool attempt(uint64_t *count)
{
    *count += 1;
    return uniform(1000000000) < 10;
}

int main(void)
{
    while (!attempt(&attempts))
        continue;
    return 0;
}

// RUN: --prop 'Emax attempts'
// ENGINE: game
// VALUE: 100000000.0
// WHY: 1 / HIT; a 64-bit wrap changes less than the tolerance

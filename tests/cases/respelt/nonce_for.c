/* loops/nonce.c, with a local count that is returned. */
#include <qprover.h>
#include <stdint.h>

uint64_t attempts;

static uint64_t mine(void)
{
    for (uint64_t nonce = 1;; nonce++)
        if (coin(1e-8))
            return nonce;
}

int main(void)
{
    attempts = mine();
    return 0;
}

// RUN: --prop 'Emax attempts'
// ENGINE: game
// VALUE: 100000000.0
// WHY: 1 / HIT; a 64-bit wrap changes less than the tolerance

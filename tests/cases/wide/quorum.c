/* Ask each replica, then ask the silent ones once more, and count the replies. */
#include <qprover.h>
#include <stdint.h>

#ifndef REPLICAS
#define REPLICAS 48
#endif
#ifndef QUORUM
#define QUORUM 44
#endif

bool committed;

int main(void)
{
    uint64_t replied = 0;
    for (int round = 0; round < 2; round++)
        for (int replica = 0; replica < REPLICAS; replica++)
            if (!(replied >> replica & 1) && coin(0.7))
                replied |= UINT64_C(1) << replica;
    committed = __builtin_popcountll(replied) >= QUORUM;
    return 0;
}

// RUN: --prop 'Pmax committed'
// ENGINE: game
// VALUE: 0.5637284402381417495
// WHY: binomial tail with p = 1 - 0.3^2

/* Peers have random ids, and distance is exclusive or. Is one of them near a key that the adversary picked first? */
#include <qprover.h>
#include <stdlib.h>

#ifndef PEERS
#define PEERS 6
#endif
#ifndef NEAR
#define NEAR 100000000
#endif

extern unsigned __VERIFIER_nondet_uint(void);

bool covered;

int main(void)
{
    unsigned key = __VERIFIER_nondet_uint() & 0x7fffffff;
    unsigned nearest = -1;
    for (int peer = 0; peer < PEERS; peer++) {
        unsigned distance = key ^ rand();
        if (distance < nearest)
            nearest = distance;
    }
    covered = nearest < NEAR;
    return 0;
}

// RUN: --prop 'Pmax covered'
// ENGINE: game
// VALUE: 0.24882096498791694791
// WHY: 1 - (1 - NEAR / 2^31)^PEERS for every key

/* The peer that is nearest to a key, kept as an index into the table of ids. */
#include <qprover.h>
#include <stdlib.h>

extern unsigned __VERIFIER_nondet_uint(void);

bool covered;

int main(void)
{
    unsigned key = __VERIFIER_nondet_uint() >> 1, id[6];
    int best = 0;
    for (int peer = 0; peer < 6; peer++)
        id[peer] = rand();
    for (int peer = 1; peer < 6; peer++)
        if ((id[peer] ^ key) < (id[best] ^ key))
            best = peer;
    covered = (id[best] ^ key) < 100000000;
    return 0;
}

// RUN: --prop 'Pmax covered'
// ENGINE: game
// VALUE: 0.24882096498791694791

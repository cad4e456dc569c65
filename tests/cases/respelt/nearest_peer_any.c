/* wide/nearest_peer.c, with a search that stops at a near peer. */
#include <qprover.h>
#include <stdlib.h>

unsigned __VERIFIER_nondet_uint(void);

bool covered;

int main(void)
{
    unsigned key = __VERIFIER_nondet_uint() >> 1;
    for (int left = 6; left > 0 && !covered; left--)
        covered = (rand() ^ key) < 100000000;
    return 0;
}

// RUN: --prop 'Pmax covered'
// ENGINE: game
// VALUE: 0.24882096498791694791

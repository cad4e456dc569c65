/* An array of as many counts as the peer says, on the heap or on the stack. */
#include <qprover.h>
#include <stdlib.h>
#include <string.h>

extern unsigned __VERIFIER_nondet_uint(void);

bool kept;

int main(void)
{
    unsigned count = __VERIFIER_nondet_uint(), slot = __VERIFIER_nondet_uint();
    if (count < 2 || slot >= count + PAST)
        return 0;
#ifdef STACK
    int counts[count];
#else
    int *counts = malloc(count * sizeof(int));
#endif
    memset(counts, 0, count * sizeof(int));
    counts[1] = 7;
    if (coin(0.25))
        *(counts + slot) = 9;
    kept = counts[1] == 7;
#ifndef STACK
    free(counts);
#endif
    return !kept;
}

// RUN: -D PAST=0 --prop 'Pmax exit_status == 1'
// VALUE: 1/4
// ENGINE: game
// WHY: the adversary picks slot 1

// RUN: -D PAST=0 -D STACK --prop 'Pmax exit_status == 1'
// VALUE: 1/4
// ENGINE: game

// RUN: -D PAST=1ul --prop 'Pmax=? [ F "ub" ]'
// VALUE: 1/4
// ENGINE: game
// WHY: the slot may be just past the end

/* loops/batches.c, as two loops. */
#include <qprover.h>

unsigned __VERIFIER_nondet_uint(void);

static void work(unsigned items)
{
    for (unsigned done = 0; done < items;)
        done += coin(0.9);
}

int main(void)
{
    unsigned batches = __VERIFIER_nondet_uint();
    for (unsigned closed = 0; closed < batches; closed += coin(0.5))
        work(__VERIFIER_nondet_uint());
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 1
// WHY: each batch ends almost surely, and closes for good with probability 1/2

/* The assumption is read as a condition, but it just discards 99 runs in 100. */
#include <qprover.h>

bool fail;

int main(void)
{
    int size = uniform(100);
    __VERIFIER_assume(size == 0);
    fail = coin(0.5);
    return 0;
}

// RUN: --prop 'P<=0.01 fail'
// ENCLOSES: 1/200
// SAYS: blocked_runs.c:9
// WHY: the assumption lets 1/100 of the runs through, and half of those fail

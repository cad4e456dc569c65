/* loops/one_fault.c, with the length as an argument, and a count that saturates. */
#include <qprover.h>
#include <stdint.h>

unsigned __VERIFIER_nondet_uint(void);

int faults;

static int run_job(uint32_t steps)
{
    int seen = 0;
    for (uint64_t step = 1; step <= steps; step++)
        if (coin(3e-9) && seen < 2)
            seen++;
    return seen;
}

int main(void)
{
    faults = run_job(__VERIFIER_nondet_uint());
    return 0;
}

// RUN: --prop 'Pmax faults == 1'
// ENGINE: game
// VALUE: 0.36787944172326148469
// WHY: n p (1 - p)^(n - 1), greatest at n = floor(1 / p)

/* Count the errors in READS reads, and compare them with a budget. */
#include <qprover.h>

#ifndef READS
#define READS 10000000000
#endif
#ifndef ERROR
#define ERROR 1e-8
#endif
#ifndef BUDGET
#define BUDGET 120
#endif

bool over_budget;

int main(void)
{
    long errors = 0;
    for (long read = 0; read < READS; read++)
        errors += coin(ERROR);
    over_budget = errors > BUDGET;
    return 0;
}

// RUN: --prop 'Pmax over_budget'
// ENGINE: game
// VALUE: 0.022669328522246204286
// WHY: binomial tail

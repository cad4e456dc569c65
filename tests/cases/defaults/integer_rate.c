/* The rate of loss is an integer division, which reaches the coin through a variable. */
#include <qprover.h>

static const double loss = 1 / 10;
bool fail;

int main(void)
{
    fail = coin(loss) || coin(0.01);
    return 0;
}

// RUN: --prop 'P<=0.02 fail'
// VERDICT: holds
// SAYS: division
// SAYS: integer_rate.c:4
// WHY: 1 / 10 is 0 in C, so just the second coin can fail

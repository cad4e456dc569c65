/* Waits with no time-out for a reply that may have been lost. */
#include <qprover.h>

bool fail;

int main(void)
{
    bool replied = !coin(0.25);
    while (!replied)
        ;
    fail = coin(0.01);
    return 0;
}

// RUN: --prop 'P<=0.02 fail'
// VERDICT: unknown
// WHY: 3/4 * 1/100 of the runs end with `fail` set. Another 1/4 wait for ever

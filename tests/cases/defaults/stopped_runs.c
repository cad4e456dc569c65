/* One reply in four fails an assertion. */
#include <assert.h>
#include <qprover.h>

int main(void)
{
    int length = coin(0.25) ? 0 : 48;
    assert(length > 0);
    return coin(0.01);
}

// RUN: --prop 'P<=0.02 exit_status != 0'
// VERDICT: unknown
// SAYS: stopped_runs.c:8
// WHY: 3/4 * 1/100 of the runs end with status 1. Another 1/4 fail the assertion, which the shell sees as status 134

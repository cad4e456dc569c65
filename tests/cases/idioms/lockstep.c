/* Each of any number of slots adds three ticks to the clock. */
#include <qprover.h>

extern unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    unsigned slots = __VERIFIER_nondet_uint(), clock = 0;
    for (unsigned slot = 0; slot < slots; slot++)
        clock += 3;
    if (clock != 3 * slots || coin(0.1))
        reach_error();
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/10
// WHY: just the last coin leads to the error: clock == 3 * slot throughout

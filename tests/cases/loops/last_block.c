/* Read blocks 0 to last. The check on last is sometimes skipped, and for one value the loop then never ends. */
#include <qprover.h>

#ifndef MOST
#define MOST 4000000000u
#endif

extern unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    unsigned last = __VERIFIER_nondet_uint();
    if (!coin(0.125) && last > MOST)
        return 1;
    for (unsigned block = 0; block <= last; block++)
        while (coin(0.1))
            continue;
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 7/8
// WHY: it hangs just if last is 2^32 - 1 and the check is skipped

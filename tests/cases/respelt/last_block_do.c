/* loops/last_block.c, with `do`, and the check in a function. */
#include <qprover.h>
#include <stdint.h>

unsigned __VERIFIER_nondet_uint(void);

static bool is_refused(uint32_t last)
{
    return uniform(8) != 0 && last > 4000000000u;
}

int main(void)
{
    uint32_t last = __VERIFIER_nondet_uint(), block = 0;
    if (is_refused(last))
        return 1;
    do
        block += coin(0.9);
    while (!(block > last));
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 7/8
// WHY: it hangs just if last is 2^32 - 1 and the check is skipped

/* loops/batches.c, with the work in a struct. */
#include <qprover.h>

unsigned __VERIFIER_nondet_uint(void);

struct work {
    unsigned batches, items;
};

static bool step(struct work *work)
{
    if (work->items) {
        work->items -= coin(0.9);
        return true;
    }
    if (!work->batches)
        return false;
    work->batches -= coin(0.5);
    work->items = __VERIFIER_nondet_uint();
    return true;
}

int main(void)
{
    struct work work = {__VERIFIER_nondet_uint(), 0};
    while (step(&work))
        continue;
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 1
// WHY: each batch ends almost surely, and closes for good with probability 1/2

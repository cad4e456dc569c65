/* loops/catch_up.c, with the entries copied one by one. */
#include <qprover.h>
#include <stdint.h>

struct replica {
    uint64_t written, copied;
};

static void copy_some(struct replica *replica)
{
    for (int count = uniform(8); count > 0; count--)
        replica->copied++;
}

int main(void)
{
    struct replica replica = {.written = 1000000000};
    for (; replica.copied < replica.written; replica.written++) {
        if (!coin(0.5))
            copy_some(&replica);
        reward(1);
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 1333333335.2194439092
// WHY: linear solve for leads up to 200, and slope 4/3 beyond; a 64-bit wrap changes less than the tolerance

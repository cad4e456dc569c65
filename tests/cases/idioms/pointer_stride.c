/* A pointer steps through up to 65,535 entries. While it is below the end, it is a whole entry below. */
#include <stdint.h>
#include <stdlib.h>

extern unsigned short __VERIFIER_nondet_ushort(void);

struct route {
    uint32_t word[WORDS];
};

int main(void)
{
    uint16_t count = __VERIFIER_nondet_ushort();
    struct route *routes = malloc(count * sizeof *routes);
    for (struct route *at = routes; at < routes + count + BEYOND; at++)
        at->word[WORDS - 1] = 0;
    free(routes);
    return 0;
}

// RUN: -D WORDS=1 -D BEYOND=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D WORDS=3 -D BEYOND=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D WORDS=3 -D BEYOND=1 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1

/* A route is inserted at any place of a table, by a loop that moves those behind it. */
#include <qprover.h>

extern unsigned __VERIFIER_nondet_uint(void);

unsigned table[16];
bool displaced;

int main(void)
{
    for (int i = 0; i < 16; i++)
        table[i] = __VERIFIER_nondet_uint();
    unsigned used = __VERIFIER_nondet_uint(), place = __VERIFIER_nondet_uint(), route = __VERIFIER_nondet_uint();
    if (used > 15 || route >= used || place > route)
        return 0;
    unsigned gateway = table[route];
    if (coin(0.95))
        for (unsigned i = used; i > place; i--)
            table[i] = table[i - 1];
    displaced = table[route + 1] != gateway;
    return 0;
}

// RUN: --prop 'Pmax displaced'
// ENGINE: game
// VALUE: 1/20

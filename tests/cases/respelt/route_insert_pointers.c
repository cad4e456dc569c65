/* A route is inserted at any place of a table, by carrying each displaced one to the next place. */
#include <qprover.h>

extern unsigned __VERIFIER_nondet_uint(void);

unsigned table[16];
bool displaced;

int main(void)
{
    for (unsigned *at = table; at < table + 16; at++)
        *at = __VERIFIER_nondet_uint();
    int used = 1 + ndet(15), route = ndet(used), place = ndet(route + 1);
    unsigned gateway = table[route], carried = 0;
    if (coin(0.95))
        for (unsigned *at = table + place; at <= table + used; at++) {
            unsigned old = *at;
            *at = carried;
            carried = old;
        }
    displaced = table[route + 1] != gateway;
    return 0;
}

// RUN: --prop 'Pmax displaced'
// ENGINE: game
// VALUE: 1/20

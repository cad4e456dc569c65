/* Probabilities come from a const double table at a variable index, and from a struct field through a pointer. */
#include <qprover.h>

struct channel { int tries; double loss; };
static const struct channel channels[] = {{1, 0.05}, {2, 1.0 / 3}};
static const double collision[] = {0.5, 0.25, 1e-1};
int delivered;

static bool attempt(const struct channel *c, int round)
{
    return !coin(collision[round]) && coin(1 - c->loss);
}

int main(void)
{
    const struct channel *c = &channels[ndet(2)];
    int round = uniform(2);
    for (int i = 0; i < c->tries && !delivered; i++)
        delivered = attempt(c, round + i);
    return 0;
}

// RUN: --prop 'Pmax delivered'
// VALUE: 11/15
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmin delivered'
// VALUE: 19/32
// WHY: exact: compiled by gcc and run down every choice

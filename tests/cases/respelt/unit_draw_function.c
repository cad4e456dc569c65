/* wide/unit_draw.c, with a function and a product. */
#include <stdlib.h>

int lost;

static double unit(void)
{
    return rand() * (1.0 / (RAND_MAX + 1.0));
}

int main(void)
{
    double delivery = 0.75;
    lost = unit() >= delivery;
    return 0;
}

// RUN: --prop 'Pmax lost'
// ENGINE: game
// VALUE: 1/4

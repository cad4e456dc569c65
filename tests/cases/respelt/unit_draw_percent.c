/* wide/unit_draw.c, in per cent. */
#include <stdlib.h>

int lost;

int main(void)
{
    int percent = 100.0 * rand() / (RAND_MAX + 1.0);
    lost = percent < 25;
    return 0;
}

// RUN: --prop 'Pmax lost'
// ENGINE: game
// VALUE: 1/4

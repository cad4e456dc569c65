/* wide/hop_delays.c, with a budget that each hop takes from. */
#include <qprover.h>

bool late;

int main(void)
{
    long budget = 4500000;
    int hops = 6;
    while (hops--)
        budget -= uniform(1000000);
    late = budget < 0;
    return 0;
}

// RUN: --prop 'Pmax late'
// ENGINE: game
// VALUE: 3137977630436197380729505000734999/200000000000000000000000000000000000

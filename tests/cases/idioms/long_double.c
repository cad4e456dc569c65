/* The share of lost probes is worked out in a long double. */
#include <qprover.h>

int percent;

int main(void)
{
    int lost = coin(0.5);
    lost += coin(0.5);
    percent = 100.0L * lost / 4;
    return 0;
}

// RUN: --prop 'Emax percent'
// ENGINE: game
// VALUE: 25
// WHY: native enumeration

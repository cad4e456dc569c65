/* The sum of many random delays. */
#include <qprover.h>

long long total;

int main(void)
{
    for (int hop = 0; hop < 100000000; hop++)
        total += uniform(1000);
    return 0;
}

// RUN: --prop 'Emax total'
// ENGINE: game
// VALUE: 49950000000.0
// WHY: 100000000 * 999 / 2

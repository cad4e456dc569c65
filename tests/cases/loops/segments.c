/* A file is sent in segments of at most 1,460 bytes, each of which may be damaged. */
#include <qprover.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))

bool damaged;

int main(void)
{
    for (long long left = 100000000000; left > 0 && !damaged; left -= MIN(left, 1460))
        damaged = coin(1e-9);
    return 0;
}

// RUN: --prop 'Pmax damaged'
// ENGINE: game
// VALUE: 0.066200144355146777524
// WHY: 1 - (1 - 1e-9)^68493151

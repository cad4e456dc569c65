/* A draw is scaled through a double to a million values or more. */
#include <qprover.h>
#include <stdlib.h>

bool late, on_time, early;

int main(void)
{
    long delay = (double)rand() / RAND_MAX * 1000000;
    if (coin(0.5))
        delay += 1000;
    late = delay > 900000;

    int jitter = (rand() / (RAND_MAX + 1.0) - 0.5) * 2e6;
    on_time = jitter == 0;
    early = jitter < -700000;
    return 0;
}

// RUN: --prop 'Pmax late'
// ENGINE: game
// VALUE: 431639919/4294967296
// WHY: these values come from running the program on each result of `rand`
//
// RUN: --prop 'Pmax on_time'
// ENGINE: game
// VALUE: 2147/2147483648
//
// RUN: --prop 'Pmax early'
// ENGINE: game
// VALUE: 161060737/1073741824

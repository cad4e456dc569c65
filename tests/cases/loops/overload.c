/* Requests come slightly faster than they are served. A server that reaches FULL hangs for good. */
#include <qprover.h>

#ifndef FULL
#define FULL 2000000000
#endif
#ifndef BURST
#define BURST 100000
#endif
#ifndef ARRIVAL
#define ARRIVAL 0.500001
#endif

int main(void)
{
    int waiting = 1 + ndet(BURST);
    while (waiting > 0) {
        if (waiting == FULL)
            continue;
        waiting += coin(ARRIVAL) ? 1 : -1;
    }
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 0.67032004603528179672
// WHY: gambler's ruin from BURST: (r^k - r^n) / (1 - r^n) with r = q / p

/* loops/overload.c, counting the room that is left. */
#include <qprover.h>

int main(void)
{
    unsigned room = 2000000000 - 1 - ndet(100000);
    do {
        if (coin(0.500001))
            room--;
        else
            room++;
        while (room == 0)
            continue;
    } while (room < 2000000000);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 0.67032004603528179672
// WHY: gambler's ruin from BURST: (r^k - r^n) / (1 - r^n) with r = q / p

/* loops/overload.c, with the server in a function that never returns when full. */
#include <qprover.h>

static void hang(void)
{
    for (;;)
        continue;
}

static void serve(long *waiting)
{
    if (*waiting >= 2000000000)
        hang();
    *waiting += coin(0.499999) ? -1 : 1;
}

int main(void)
{
    for (long waiting = 100000 - ndet(100000); waiting;)
        serve(&waiting);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 0.67032004603528179672
// WHY: gambler's ruin from BURST: (r^k - r^n) / (1 - r^n) with r = q / p

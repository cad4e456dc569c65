/* wide/jitter_sum.c, by recursion. */
#include <qprover.h>
#include <stdlib.h>

unsigned waited_ms;

static unsigned reconnect(unsigned ceiling)
{
    if (ceiling > 4000 || coin(0.7))
        return 0;
    unsigned pause = rand() % (ceiling + 1);
    return pause + reconnect(2 * ceiling);
}

int main(void)
{
    waited_ms = reconnect(500);
    return 0;
}

// RUN: --prop 'Pmax waited_ms > 3000'
// ENGINE: game
// VALUE: 0.005956814243641660564642

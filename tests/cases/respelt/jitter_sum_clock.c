/* wide/jitter_sum.c, with a clock of 64 bits. */
#include <qprover.h>
#include <stdint.h>
#include <stdlib.h>

static uint64_t now = 1700000000000;
unsigned waited_ms;

int main(void)
{
    uint64_t start = now;
    int failures = 0;
    while (coin(0.3)) {
        now += rand() % ((500 << failures) + 1);
        if (++failures == 4)
            break;
    }
    waited_ms = now - start;
    return 0;
}

// RUN: --prop 'Pmax waited_ms > 3000'
// ENGINE: game
// VALUE: 0.005956814243641660564642

/* loops/backlog.c, with a head and a tail. */
#include <qprover.h>
#include <stdint.h>

int main(void)
{
    uint64_t head = 0, tail = 1000000000;
    while (head != tail) {
        if (coin(0.25))
            tail++;
        else
            head++;
        reward(1);
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 2000000000.0
// WHY: JOBS / (0.75 - 0.25); a 64-bit wrap changes less than the tolerance

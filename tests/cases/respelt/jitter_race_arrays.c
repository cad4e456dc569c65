/* Two radios beacon at a random moment in the second half of each interval. Their timers are in arrays. */
#include <qprover.h>
#include <stdlib.h>

static unsigned draw(void)
{
    unsigned high = rand() & 0xffff;
    return high * 65536 + rand() % 65536;
}

int main(void)
{
    unsigned ends[2], fires[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = 4 + draw() % 13;
        fires[i] = ends[i] / 2 + draw() % (ends[i] / 2);
    }
    while (fires[0] < 32 || fires[1] < 32) {
        int first = fires[0] <= fires[1] ? 0 : 1;
        reward(1);
        fires[first] = ends[first] + 8 + draw() % 8;
        ends[first] += 16;
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 9002912217/2147483648

/* wide/jitter_race.c, one radio after the other. */
#include <qprover.h>
#include <stdint.h>
#include <stdlib.h>

static uint32_t random32(void)
{
    uint32_t high = rand() & 0xffff;
    return high << 16 | (rand() & 0xffff);
}

static void radio(void)
{
    unsigned start = 0, interval = 4 + random32() % 13;
    while (start + interval / 2 + random32() % (interval / 2) < 32) {
        reward(1);
        start += interval;
        interval = 16;
    }
}

int main(void)
{
    radio();
    radio();
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 9002912217/2147483648

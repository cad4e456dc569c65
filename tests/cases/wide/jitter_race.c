/* Two radios each start with an interval of random length, and beacon at a random moment in its second half. Each
 * next interval has 16 ticks. How many beacons are there in the first 32 ticks? The generator gives 16 bits at a time. */
#include <qprover.h>
#include <stdint.h>
#include <stdlib.h>

static struct radio { unsigned long start, interval, fires; } radio[2];

static uint16_t random16(void) { return rand(); }
static uint32_t random32(void) { return (uint32_t)random16() << 16 | random16(); }

static void begin(struct radio *r, unsigned long interval)
{
    r->start += r->interval;
    r->interval = interval;
    r->fires = r->start + interval / 2 + random32() % (interval / 2);
}

int main(void)
{
    for (int i = 0; i < 2; i++)
        begin(&radio[i], 4 + random32() % 13);
    for (;;) {
        struct radio *first = &radio[radio[1].fires < radio[0].fires];
        if (first->fires >= 32)
            return 0;
        reward(1);
        begin(first, 16);
    }
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 9002912217/2147483648
// WHY: exact sum over the 13 first intervals, weighted by the residues of 2^32, of the chance that each later beacon comes before 32

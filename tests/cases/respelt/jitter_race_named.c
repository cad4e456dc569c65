/* wide/jitter_race.c, with a variable for each radio's next beacon, and the clock as the earlier of the two. */
#include <qprover.h>
#include <stdlib.h>

static unsigned draw(void)
{
    unsigned high = rand() & 0xffff;
    return high * 65536 + rand() % 65536;
}

static unsigned first_beacon(unsigned *ends)
{
    *ends = 4 + draw() % 13;
    return *ends / 2 + draw() % (*ends / 2);
}

int main(void)
{
    unsigned a_ends, b_ends;
    unsigned a = first_beacon(&a_ends), b = first_beacon(&b_ends);
    while ((a < b ? a : b) < 32) {
        reward(1);
        if (a <= b) {
            a_ends += 16;
            a = a_ends - 8 + draw() % 8;
        } else {
            b_ends += 16;
            b = b_ends - 8 + draw() % 8;
        }
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 9002912217/2147483648

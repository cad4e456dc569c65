/* loops/contention.c, with each wait as one reward. */
#include <qprover.h>

struct station {
    int window;
};

static bool try_once(struct station *station)
{
    reward(uniform(station->window));
    station->window = station->window >= 1048576 ? 1048576 : station->window << 1;
    return !coin(0.4);
}

int main(void)
{
    long sent = 0;
    do {
        struct station station = {2};
        while (!try_once(&station))
            continue;
    } while (++sent < 100000000);
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 4022097920548224/9765625
// WHY: FRAMES times the sum over tries of 0.4^k (window - 1) / 2

/* Before each try a station waits for a random part of a window, which doubles after a collision. */
#include <qprover.h>

#ifndef FRAMES
#define FRAMES 100000000
#endif
#ifndef WIDEST
#define WIDEST 1048576
#endif

static void send_frame(void)
{
    int window = 2;
    for (;;) {
        for (int slots = uniform(window); slots > 0; slots--)
            reward(1);
        if (!coin(0.4))
            return;
        if (window < WIDEST)
            window *= 2;
    }
}

int main(void)
{
    for (int frame = 0; frame < FRAMES; frame++)
        send_frame();
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 4022097920548224/9765625
// WHY: FRAMES times the sum over tries of 0.4^k (window - 1) / 2

/* loops/contention.c, with an exponent, and the wait counted up. */
#include <qprover.h>

int main(void)
{
    unsigned left = 100000000;
    int exponent = 1;
    while (left) {
        int slots = uniform(1 << exponent);
        for (int slot = 0; slot < slots; slot++)
            reward(1);
        if (coin(0.6))
            left--, exponent = 1;
        else if (exponent < 20)
            exponent++;
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 4022097920548224/9765625
// WHY: FRAMES times the sum over tries of 0.4^k (window - 1) / 2

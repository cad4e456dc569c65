/* loops/fading.c, with the last losses as bits. */
#include <qprover.h>
#include <stdint.h>

bool dropped;

int main(void)
{
    int faded = 0, frame = 0;
    uint8_t history = 0;
    do {
        faded = coin(faded ? 0.75 : 1e-6);
        if (faded ? coin(0.5) : coin(0.001))
            history = history << 1 | 1;
        else
            history = 0;
    } while (history != 0xff && ++frame < 1000000000);
    dropped = history == 0xff;
    return 0;
}

// RUN: --prop 'Pmax dropped'
// ENGINE: game
// VALUE: 0.7286990193874572235
// WHY: power of the 16-state matrix of one frame

/* A sender that never gives up keeps a log in memory that no summary can follow, so no game bounds its wait from above. */
#include <qprover.h>
#include <string.h>

static unsigned char history[64];

int main(void)
{
    for (unsigned tick = 1; coin(0.25); tick++) {
        for (int round = 0; round < 20; round++)
            for (unsigned i = 0; i < sizeof history; i++)
                history[i] = history[(i + 1) % sizeof history] * 5 + tick;
        reward(1 + (history[0] == history[1] && history[2] == history[3] && !memcmp(history, "never so", 8)));
    }
    return 0;
}

// RUN: --prop 'Rmax'
// ENGINE: game
// ENCLOSES: 1/3
// STATES: 2000
// WHY: it gives up after its first game

/* Just the last two turns of a long loop are tested for parity. */
#include <qprover.h>

int fail;

int main(void)
{
    for (unsigned i = 0; i < 1000000002; i++)
        if (i > 999999999)
            if (i & 1)
                fail = coin(0.5);
    return 0;
}

// RUN: --prop 'Pmax fail'
// ENGINE: game
// VALUE: 1/2
// WHY: the coin is tossed once, at i = 1000000001

/* loops/claim_address.c, as one loop over a state. */
#include <qprover.h>

enum state { PICK, PROBE, DONE };

bool clash;

int main(void)
{
    enum state state = PICK;
    unsigned left = 0;
    while (state != DONE)
        switch (state) {
        case PICK:
            clash = uniform(2) == 1;
            left = 100000000;
            state = clash ? PROBE : DONE;
            break;
        default:
            if (coin(1e-9))
                state = PICK;
            else if (--left == 0)
                state = DONE;
        }
    return 0;
}

// RUN: --prop 'Pmax clash'
// ENGINE: game
// VALUE: 0.47502081250859121188
// WHY: s / (1 + s) with s = (1 - HEARD)^PROBES

/* Pick an address and probe it. Its owner, if it has one, seldom hears a probe. An answer means a new pick. */
#include <qprover.h>

#ifndef PROBES
#define PROBES 100000000
#endif
#ifndef HEARD
#define HEARD 1e-9
#endif

bool clash;

static bool owner_answers(void)
{
    for (long probe = 0; probe < PROBES; probe++)
        if (coin(HEARD))
            return true;
    return false;
}

int main(void)
{
    do
        clash = coin(0.5);
    while (clash && owner_answers());
    return 0;
}

// RUN: --prop 'Pmax clash'
// ENGINE: game
// VALUE: 0.47502081250859121188
// WHY: s / (1 + s) with s = (1 - HEARD)^PROBES

/* loops/claim_address.c, with `goto`, and all probes sent. */
#include <qprover.h>

bool clash;

int main(void)
{
    int sent, answered;
pick:
    clash = coin(0.5);
    for (sent = answered = 0; sent < 100000000; sent++)
        if (clash && coin(1e-9))
            answered = 1;
    if (answered)
        goto pick;
    return 0;
}

// RUN: --prop 'Pmax clash'
// ENGINE: game
// VALUE: 0.47502081250859121188
// WHY: s / (1 + s) with s = (1 - HEARD)^PROBES

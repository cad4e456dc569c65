/* Sends any number of probes below 20,000, counting up, and stops at the first that is lost. */
#include <qprover.h>

bool lost;

int main(void)
{
    int probes = ndet(20000);
    for (int sent = 0; sent < probes && !lost; sent++)
        lost = coin(0.0001);
    return 0;
}

// RUN: --prop 'Pmax lost'
// ENGINE: game
// VALUE: 0.86466471698896867122
// WHY: 1 - 0.9999^19999

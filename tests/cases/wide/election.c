/* Each node draws a ticket, and the highest wins. The election fails if two nodes hold it. */
#include <qprover.h>
#include <stdlib.h>

#ifndef NODES
#define NODES 8
#endif

bool tied;

int main(void)
{
    int highest = -1;
    for (int node = 0; node < NODES; node++) {
        int ticket = rand();
        if (ticket > highest) {
            highest = ticket;
            tied = false;
        } else if (ticket == highest) {
            tied = true;
        }
    }
    return 0;
}

// RUN: -D NODES=2 --prop 'Pmax tied'
// ENGINE: game
// VALUE: 4.6566128730773925781e-10
// WHY: 1 - n (0^(n-1) + ... + (m-1)^(n-1)) / m^n with m = 2^31
//
// RUN: -D NODES=3 --prop 'Pmax tied'
// ENGINE: game
// VALUE: 6.9849193085318866947e-10
// WHY: 1 - n (0^(n-1) + ... + (m-1)^(n-1)) / m^n with m = 2^31

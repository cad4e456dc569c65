/* Must be refused: the fault is inside the header, and the message must point there. */
#include <stdio.h>
#include "bad02.h"

int delivered;

int main(void)
{
    delivered = coin(0.3);
    return 0;
}

// RUN: --prop 'Pmax delivered'
// ENGINE: game
// REFUSED: bad02.h:4
// WHY: not C

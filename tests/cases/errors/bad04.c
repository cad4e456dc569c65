/* Must be refused: the header does not exist. */
#include "radio.h"

int delivered;

int main(void)
{
    delivered = coin(0.3);
    return 0;
}

// RUN: --prop 'Pmax delivered'
// ENGINE: game
// REFUSED: bad04.c:2
// WHY: there is no such header

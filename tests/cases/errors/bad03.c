/* Must be refused: a variable that was never declared. The line counts from this file, not the headers. */
#include <stdio.h>
#include <stdlib.h>

int delivered;

int main(void)
{
    if (coin(0.3))
        delivered = budget;
    return 0;
}

// RUN: --prop 'Pmax delivered'
// ENGINE: game
// REFUSED: bad03.c:10
// WHY: not C

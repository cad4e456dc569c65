/* wide/election.c, with the tickets in an array, and a count of the winners. */
#include <qprover.h>
#include <stdlib.h>

bool tied;

int main(void)
{
    int ticket[8], highest = 0, winners = 0;
    for (int i = 0; i < 8; i++) {
        ticket[i] = rand();
        highest = ticket[i] > highest ? ticket[i] : highest;
    }
    for (int i = 0; i < 8; i++)
        winners += ticket[i] == highest;
    tied = winners > 1;
    return 0;
}

// RUN: --prop 'Pmax tied'
// ENGINE: game
// VALUE: 1.8626451482190350036e-9
// WHY: the sum over the highest ticket, as for wide/election.c

/* wide/election.c, where the lowest ticket wins, in a struct. */
#include <qprover.h>
#include <stdlib.h>

struct ballot {
    long lowest;
    int holders;
};

bool tied;

static void cast(struct ballot *ballot, long ticket)
{
    if (ticket < ballot->lowest)
        *ballot = (struct ballot){ticket, 0};
    if (ticket == ballot->lowest)
        ballot->holders++;
}

int main(void)
{
    struct ballot ballot = {1L << 40, 0};
    for (int left = 8; left; left--)
        cast(&ballot, rand());
    tied = ballot.holders != 1;
    return 0;
}

// RUN: --prop 'Pmax tied'
// ENGINE: game
// VALUE: 1.8626451482190350036e-9
// WHY: the sum over the highest ticket, as for wide/election.c

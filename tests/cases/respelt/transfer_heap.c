/* loops/transfer.c, with its counters in a struct on the heap. */
#include <qprover.h>
#include <stdlib.h>

struct connection {
    int losses;
    unsigned long long delivered;
};

bool gave_up;

int main(void)
{
    struct connection *link = calloc(1, sizeof *link);
    while (link->delivered < 8000000000 && !gave_up)
        if (coin(0.01))
            gave_up = ++link->losses == 10;
        else
            link->delivered++, link->losses = 0;
    free(link);
    return gave_up;
}

// RUN: --prop 'Pmax gave_up'
// ENGINE: game
// VALUE: 7.99999999968e-11
// WHY: 1 - (1 - 0.01^10)^8000000000

/* Two files and a header: one extern struct between them, and same-named statics that must stay apart. */
#include "relay.h"

static int count;

static int step(void)
{
    return ++count <= RETRIES;
}

int main(void)
{
    next_id();
    while (step())
        if (link_send()) {
            counters.delivered++;
            break;
        }
    return 0;
}

// RUN: relay/link.c -I relay/include --prop 'Pmin counters.delivered == 1'
// VALUE: 161/200
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: relay/link.c -I relay/include -D RETRIES=4 -D LOSS=0.1 --prop 'Pmax counters.dropped == 3'
// VALUE: 99/20000
// WHY: exact: compiled by gcc and run down every choice

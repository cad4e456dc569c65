/* A parser whose bytes pick among pointers, or an entry beside one. A proof of its safety must not lose those. */
#include <stddef.h>
#include <stdint.h>

struct context {
    uint8_t seen[4];
    int *result;
};

void receive(uint8_t *packet, size_t size), fetch(int *result), submit(struct context *context);

int a, b;
int *table[2] = {&a, &b};
struct context context = {{0}, &a};
char text[8], *names[2] = {text + 1, text + 2};
long total;

int main(void)
{
    uint8_t packet[256];
    receive(packet, sizeof packet);
    FIRST;
    unsigned last = 0;
    for (const uint8_t *at = packet, *end = packet + sizeof packet; end - at >= 2 && at[0] != 0; at += at[1]) {
        if (at[1] > end - at || at[1] < 2)
            break;
        last = at[at[1] - 1];
        total += last;
    }
    if (total == 20000)
        LAST;
    return 0;
}

// RUN: -D FIRST= -D 'LAST=fetch(table[last & 1])' --prop 'Pmax a || b' --without path-conditions,values,invariants,counters,merge-paths,find-inputs,list-choices --max-refinements 5
// ENGINE: game
// ENCLOSES: 1

// RUN: -D 'FIRST=context.seen[packet[packet[255]] & 3] = 1' -D 'LAST=submit(&context)' --prop 'Pmax a && context.seen[0] < 2' --without path-conditions,values,invariants,counters,merge-paths,find-inputs,list-choices --max-refinements 5
// ENGINE: game
// ENCLOSES: 1

// RUN: -D 'FIRST=total = names[packet[packet[255]] & 1] - text' -D LAST= --prop 'Pmax=? [ F "ub" ]' --max-refinements 2
// ENGINE: game
// ENCLOSES: 0

/* A prober keeps a bit for each sequence number that was answered, to tell duplicates. A reply may take any time. */
#include <qprover.h>
#include <stdint.h>

enum { PROBES = 40 };

static uint64_t answered;
int replies;

static void hear(int sequence)
{
    if (!(answered >> sequence & 1))
        replies++;
    answered |= UINT64_C(1) << sequence;
}

int main(void)
{
    for (int sequence = 0; sequence < PROBES; sequence++) {
        while (coin(0.5))
            continue;
        if (coin(0.5))
            hear(sequence);
#ifdef LATE
        if (sequence == PROBES - 1 && replies == 1 && !(answered & 1))
            hear(0);
#endif
    }
    return 0;
}

// RUN: --prop 'Pmax replies < 2'
// ENGINE: game
// VALUE: 41/1099511627776
// WHY: 1 + 40 of the 2^40 sets of replies

// RUN: -D LATE --prop 'Pmax replies < 2' --max-refinements 4
// ENGINE: game
// ENCLOSES: 2/1099511627776
// WHY: a run goes back to the lowest bit, so there is no reply at all, or just the first

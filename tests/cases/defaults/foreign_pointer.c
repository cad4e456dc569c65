/* Whether a buffer belongs to the pool is told from its index there. One in ten is a spare from outside. */
#include <qprover.h>

static struct buffer { char bytes[8]; } pool[4], spare;

bool pooled;

int main(void)
{
    struct buffer *in_hand = coin(0.1) ? &spare : &pool[2];
    unsigned index = (unsigned)((char *)in_hand - (char *)pool) / sizeof *pool;
    pooled = index < 4;
    return 0;
}

// RUN: --prop 'Pmax pooled'
// ENCLOSES: 9/10
// WHY: native enumeration

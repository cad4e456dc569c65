/* Two connections are hashed into buckets by their addresses. */
#include <qprover.h>
#include <stdint.h>
#include <stdlib.h>

bool spread;

static unsigned bucket(const void *connection)
{
    return ((uintptr_t)connection >> 4) % 8;
}

int main(void)
{
    void *first = malloc(16);
    void *second = coin(0.5) ? malloc(16) : first;
    spread = bucket(first) != bucket(second);
    return 0;
}

// RUN: --prop 'Pmax spread'
// ENCLOSES: 1/2
// WHY: gcc with glibc: the blocks are 32 bytes apart, so their buckets differ whenever there is a second

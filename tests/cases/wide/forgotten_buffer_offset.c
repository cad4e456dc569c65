// The same offset as in forgotten_offset.c, from a buffer with more contents than can be listed.
#include <qprover.h>
#include <stdint.h>
#include <string.h>

void fill(char *);

char out[4];
unsigned char noise[48];

int main(void)
{
    for (int i = 0; i < 48; i++)
        noise[i] = i == 0 || i >= 8 ? coin(0.5) : 0;
    while (coin(0.5))
        ;
    uint64_t offset;
    memcpy(&offset, noise, sizeof offset);
    fill((char *)(offset + (uintptr_t)out));
    return out[2] != 0 && noise[8 + uniform(40)] < 2;
}

// RUN: --prop 'Pmax exit_status == 1' --max-refinements 4
// ENGINE: game
// ENCLOSES: 1
// WHY: the offset is 0 or 1, and the adversary writes what follows it

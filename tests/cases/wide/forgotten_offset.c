// An offset that a tactic forgets is added to an address, which a function with no body then writes to.
#include <stddef.h>
#include <stdint.h>

void fill(char *);
void receive(unsigned char *, size_t);

char out[4];
unsigned long offsets[300];

int main(void)
{
    unsigned char packet[100];
    receive(packet, sizeof packet);
    size_t at = packet[99] & 1;
    do {
        offsets[at + packet[at] % 8] = packet[at] & 1;
        at += 1 + (packet[at + 1] & 7);
    } while (at < 98);
    fill((char *)(offsets[3] + (uintptr_t)out));
    return out[2] != 0;
}

// RUN: --prop 'Pmax exit_status == 1' --max-refinements 3
// ENGINE: game
// ENCLOSES: 1
// WHY: the offset is 0 or 1, and the adversary writes what follows it

/* Walk the options of a packet with a pointer, and read each length twice. With HASTY, the last one is not checked. */
#include <stddef.h>
#include <stdint.h>

extern void receive(uint8_t *buffer, size_t size);

unsigned last;

int main(void)
{
    uint8_t packet[256];
    receive(packet, sizeof packet);
    const uint8_t *option = packet, *end = packet + sizeof packet;
    while (end - option >= 2 && option[0] != 0) {
#ifndef HASTY
        if (option[1] > end - option)
            return 1;
#endif
        if (option[1] < 2)
            return 1;
        last = option[option[1] - 1];
        option += option[1];
    }
    return 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0
// WHY: each option ends within the packet

// RUN: -D HASTY --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1
// WHY: an option of 2 bytes, and then one of 255

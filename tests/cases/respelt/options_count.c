/* The options of a packet, walked with a pointer and a signed count of the bytes that are left. */
#include <qprover.h>
#include <stddef.h>

extern void receive(unsigned char *buffer, size_t size);

unsigned window;

int main(void)
{
    unsigned char packet[256];
    if (coin(0.25))
        return 2;
    receive(packet, sizeof packet);
    const unsigned char *next = packet;
    int left = sizeof packet;
    while (left > 0) {
        int kind = *next++, size;
        switch (kind) {
        case 0:
            return 0;
        case 1:
            left--;
            continue;
        default:
#ifndef HASTY
            if (left < 2)
                return 1;
#endif
            size = *next++;
            if (size < 2 || size > left)
                return 1;
            if (kind == 3 && size == 3)
                window = *next;
            next += size - 2;
            left -= size;
        }
    }
    return 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D HASTY --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 3/4
// WHY: an option may start in the last byte

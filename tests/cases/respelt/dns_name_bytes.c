/* A compressed name, copied byte by byte. With TRUSTING it may be longer than its buffer. */
#include <qprover.h>
#include <stddef.h>
#include <stdint.h>

#ifndef SIZE
#define SIZE 512
#endif

extern void receive(uint8_t *buffer, size_t size);

char name[256];

int main(void)
{
    uint8_t reply[SIZE];
    if (coin(0.05))
        return 2;
    receive(reply, SIZE);
    int at = 0, used = 0;
    for (int hops = 0; hops <= 16 && at < SIZE - 1;) {
        int length = reply[at];
        if (length == 0)
            break;
        if ((length & 0xc0) == 0xc0) {
            at = (length & 0x3f) * 256 + reply[at + 1];
            hops++;
            continue;
        }
        if (length > 63 || at + 1 + length > SIZE)
            return 1;
#ifndef TRUSTING
        if (used + length + 2 > (int)sizeof name)
            return 1;
#endif
        for (at++; length > 0; length--)
            name[used++] = reply[at++];
        name[used++] = '.';
    }
    name[used] = 0;
    return 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D SIZE=64 -D TRUSTING --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 19/20
// WHY: a pointer leads back to a long label

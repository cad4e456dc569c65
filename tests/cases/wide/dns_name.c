/* Expand a compressed name from a reply whose bytes the adversary picks. With TRUSTING, a name is taken to be no
 * longer than the reply, which pointers make false. */
#include <qprover.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef SIZE
#define SIZE 512
#endif
#ifndef NAME
#define NAME 256
#endif
#ifndef HOPS
#define HOPS 16
#endif

extern void receive(uint8_t *buffer, size_t size);

char name[NAME];

static bool expand(const uint8_t *reply, unsigned at)
{
    unsigned used = 0, hops = 0;
    while (at < SIZE) {
        unsigned length = reply[at++];
        if (length == 0) {
            name[used] = '\0';
            return true;
        }
        if (length >= 0xc0) {
            if (at == SIZE || ++hops > HOPS)
                return false;
            at = (length & 0x3f) << 8 | reply[at];
            continue;
        }
        if (length > 63 || length > SIZE - at)
            return false;
#ifndef TRUSTING
        if (used + length + 1 >= NAME)
            return false;
#endif
        memcpy(name + used, reply + at, length);
        used += length;
        name[used++] = '.';
        at += length;
    }
    return false;
}

int main(void)
{
    if (coin(0.05))
        return 2;
    uint8_t reply[SIZE];
    receive(reply, SIZE);
    return !expand(reply, 0);
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0
// WHY: used stays below NAME, and at stays at most SIZE wherever it is read

/* A compressed name, expanded with pointers. With TRUSTING it may be longer than its buffer. */
#include <qprover.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef SIZE
#define SIZE 512
#endif

extern void receive(uint8_t *buffer, size_t size);

char name[256];

static int expand(const uint8_t *start, const uint8_t *end, char *out, const char *limit)
{
    const uint8_t *in = start;
    int hops = 0;
    while (in < end && *in) {
        size_t length = *in++;
        if (length >= 0xc0) {
            if (in == end || ++hops > 16)
                return -1;
            size_t offset = (length - 0xc0) << 8 | *in;
            if (offset >= (size_t)(end - start))
                return -1;
            in = start + offset;
        } else if (length > 63 || length > (size_t)(end - in)) {
            return -1;
        } else {
#ifndef TRUSTING
            if (length + 1 >= (size_t)(limit - out))
                return -1;
#endif
            memcpy(out, in, length);
            in += length;
            out += length;
            *out++ = '.';
        }
    }
    *out = 0;
    return 0;
}

int main(void)
{
    uint8_t reply[SIZE];
    if (coin(0.05))
        return 2;
    receive(reply, SIZE);
    return expand(reply, reply + SIZE, name, name + sizeof name) < 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D SIZE=64 -D TRUSTING --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 19/20
// WHY: a pointer leads back to a long label

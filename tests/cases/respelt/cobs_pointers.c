/* Byte stuffing and its inverse, with pointers and a loop for each run of bytes that are not zero. */
#include <assert.h>
#include <qprover.h>
#include <stddef.h>
#include <stdint.h>

#ifndef SIZE
#define SIZE 16
#endif

extern void receive(uint8_t *buffer, size_t size);

int main(void)
{
    uint8_t message[SIZE], wire[SIZE + 1], copy[SIZE + 1];
    receive(message, SIZE);
    uint8_t *mark = wire, *out = wire + 1, code = 1;
    for (const uint8_t *in = message; in < message + SIZE; in++)
        if (*in) {
            *out++ = *in;
            code++;
        } else {
            *mark = code;
            mark = out++;
            code = 1;
        }
    *mark = code;
    if (coin(0.1))
        return 1;
    out = copy;
    for (const uint8_t *in = wire; in <= wire + SIZE;) {
        for (int left = *in++; left > 1; left--)
            *out++ = *in++;
        *out++ = 0;
    }
    for (int i = 0; i < SIZE; i++)
        assert(copy[i] == message[i]);
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0

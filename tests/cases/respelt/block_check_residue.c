/* A frame is accepted if the exclusive-or of all its bytes is 0. Noise garbles some of them in place. */
#include <qprover.h>
#include <stddef.h>
#include <stdint.h>

#ifndef SIZE
#define SIZE 64
#endif

extern void receive(void *buffer, size_t size);

struct frame { uint8_t start, length, payload[SIZE - 3], check; };

bool fooled;

static uint8_t residue(const struct frame *frame)
{
    uint8_t all = 0;
    for (const uint8_t *at = (const uint8_t *)frame; at != (const uint8_t *)(frame + 1); at++)
        all ^= *at;
    return all;
}

int main(void)
{
    struct frame sent = {.start = 2, .length = sizeof sent.payload};
    receive(sent.payload, sizeof sent.payload);
    sent.check = residue(&sent);
    struct frame seen = sent;
    uint8_t *bytes = (uint8_t *)&seen;
    for (size_t i = 0; i < sizeof seen; i++)
        bytes[i] ^= coin(0.01) ? uniform(256) : 0;
    if (seen.start != 2 || seen.length != sizeof seen.payload || residue(&seen))
        return 1;
    for (size_t i = 0; i < sizeof seen.payload; i++)
        fooled |= seen.payload[i] != sent.payload[i];
    return 0;
}

// RUN: --prop 'Pmax fooled'
// ENGINE: game
// VALUE: 0.00048810741006788415334

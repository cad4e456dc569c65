/* A frame has a start byte, a length, any payload and an exclusive-or check byte. Noise garbles some of its bytes. */
#include <qprover.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef SIZE
#define SIZE 64
#endif
#ifndef NOISE
#define NOISE 0.01
#endif

enum { START = 0x02, PAYLOAD = SIZE - 3 };

extern void receive(uint8_t *buffer, size_t size);

bool fooled;

static uint8_t check_byte(const uint8_t *frame)
{
    uint8_t check = 0;
    for (int i = 0; i < SIZE - 1; i++)
        check ^= frame[i];
    return check;
}

int main(void)
{
    uint8_t payload[PAYLOAD], sent[SIZE] = {START, PAYLOAD}, seen[SIZE];
    receive(payload, PAYLOAD);
    memcpy(sent + 2, payload, PAYLOAD);
    sent[SIZE - 1] = check_byte(sent);

    for (int i = 0; i < SIZE; i++) {
        seen[i] = sent[i];
        if (coin(NOISE))
            seen[i] ^= uniform(256);
    }
    bool accepted = seen[0] == START && seen[1] == PAYLOAD && seen[SIZE - 1] == check_byte(seen);
    fooled = accepted && memcmp(seen, sent, SIZE) != 0;
    return 0;
}

// RUN: -D SIZE=4 --prop 'Pmax fooled'
// ENGINE: game
// VALUE: 1310432811/3435973836800000
// WHY: the header is intact, and the check is uniform once another byte is garbled

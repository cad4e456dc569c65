/* Varints in a buffer of noise, read one at a time by a function that does not limit their length. */
#include <qprover.h>
#include <stddef.h>
#include <stdint.h>

#ifndef SIZE
#define SIZE 256
#endif

uint64_t total;

static uint64_t read_varint(const uint8_t *buffer, size_t *at)
{
    uint64_t value = 0;
    for (int shift = 0; *at < SIZE; shift += 7) {
        uint8_t byte = buffer[(*at)++];
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

int main(void)
{
    uint8_t buffer[SIZE];
    for (int i = 0; i < SIZE; i++)
        buffer[i] = uniform(256);
    for (size_t at = 0; at < SIZE;)
        total += read_varint(buffer, &at);
    return 0;
}

// RUN: -D SIZE=16 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 7/2048

// RUN: --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0.11415700588000234703

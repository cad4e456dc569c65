/* Add up the varints in a buffer of noise. The decoder does not limit their length, so it may shift too far. */
#include <qprover.h>
#include <stdint.h>

#ifndef SIZE
#define SIZE 256
#endif

uint64_t total;

int main(void)
{
    uint8_t buffer[SIZE];
    for (int i = 0; i < SIZE; i++)
        buffer[i] = uniform(256);

    uint64_t value = 0;
    int shift = 0;
    for (int i = 0; i < SIZE; i++) {
        value |= (uint64_t)(buffer[i] & 0x7f) << shift;
        if (buffer[i] & 0x80) {
            shift += 7;
        } else {
            total += value;
            value = shift = 0;
        }
    }
    return 0;
}

// RUN: -D SIZE=16 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0.00341796875
// WHY: ten continuation bits in a row among the first SIZE - 1 bytes

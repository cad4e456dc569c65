/* A serial line flips one bit of a byte now and then. The receiver stores a frame, and then checks its CRC-8.
 * How likely is it to accept a damaged one? */
#include <qprover.h>
#include <stdint.h>
#include <string.h>

enum { SIZE = 32 };
bool accepted, damaged;

static uint8_t crc8(const uint8_t *bytes, int size)
{
    uint8_t crc = 0;
    for (int i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc & 0x80 ? crc << 1 ^ 0x07 : crc << 1;
    }
    return crc;
}

int main(void)
{
    uint8_t sent[SIZE + 1], got[SIZE + 1];
    for (int i = 0; i < SIZE; i++)
        sent[i] = 'A' + i;
    sent[SIZE] = crc8(sent, SIZE);
    for (int i = 0; i <= SIZE; i++)
        got[i] = coin(0.001) ? sent[i] ^ 1 << uniform(8) : sent[i];
    accepted = crc8(got, SIZE) == got[SIZE];
    damaged = memcmp(sent, got, sizeof got) != 0;
    return 0;
}

// RUN: --prop 'Pmax accepted && damaged'
// ENGINE: game
// VALUE: 0.000002227041662237838862472
// WHY: exact integer recurrence over the 256 syndromes of the CRC, less the chance of no error

/* wide/any_one_byte.c, with a copy that is damaged in place. */
#include <qprover.h>
#include <stdint.h>
#include <string.h>

bool corrupt;

static uint16_t crc16(const uint8_t *bytes, int size)
{
    uint16_t crc = 0;
    while (size--) {
        crc ^= *bytes++ << 8;
        for (int bit = 0; bit < 8; bit++) {
            if (crc & 0x8000)
                crc = crc << 1 ^ 0x1021;
            else
                crc <<= 1;
        }
    }
    return crc;
}

int main(void)
{
    uint8_t sent[32], got[32];
    for (int i = 0; i < 32; i++)
        sent[i] = 32 + i;
    int tries = 10;
    do {
        if (tries-- == 0)
            return 1;
        memcpy(got, sent, sizeof got);
        if (coin(0.3)) {
            int where = ndet(32);
            got[where] ^= 1 + ndet(255);
        }
    } while (crc16(got, 32) != crc16(sent, 32));
    corrupt = memcmp(got, sent, sizeof got) != 0;
    return 0;
}

// RUN: --prop 'Pmax corrupt'
// ENGINE: game
// VALUE: 0
// WHY: a CRC of degree 16 detects every change of one byte

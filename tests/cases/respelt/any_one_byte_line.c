/* wide/any_one_byte.c, with a line that may damage one byte of each block. */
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

static void carry(uint8_t *to, const uint8_t *from)
{
    bool may_damage = coin(0.3);
    for (int i = 0; i < 32; i++) {
        to[i] = from[i];
        if (may_damage && ndet(2)) {
            to[i] ^= 1 + ndet(255);
            may_damage = false;
        }
    }
}

int main(void)
{
    uint8_t sent[32], got[32];
    for (int i = 0; i < 32; i++)
        sent[i] = 32 + i;
    for (int try = 0; try < 10; try++) {
        carry(got, sent);
        if (crc16(got, 32) == crc16(sent, 32)) {
            corrupt = memcmp(got, sent, 32) != 0;
            return 0;
        }
    }
    return 1;
}

// RUN: --prop 'Pmax corrupt'
// ENGINE: game
// VALUE: 0
// WHY: a CRC of degree 16 detects every change of one byte

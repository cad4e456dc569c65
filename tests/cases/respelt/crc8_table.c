/* wide/crc8.c, with a table. */
#include <qprover.h>
#include <stdint.h>

static uint8_t table[256];
bool unseen;

static uint8_t crc8(const uint8_t *data, int size)
{
    uint8_t crc = 0;
    while (size--)
        crc = table[crc ^ *data++];
    return crc;
}

int main(void)
{
    for (int byte = 0; byte < 256; byte++) {
        uint8_t crc = byte;
        for (int bit = 0; bit < 8; bit++)
            crc = crc << 1 ^ (crc >> 7) * 7;
        table[byte] = crc;
    }
    uint8_t frame[16] = "abcdefghijklmno", noise = 0;
    frame[15] = crc8(frame, 15);
    for (int i = 0; i < 16; i++)
        for (int bit = 0; bit < 8; bit++)
            if (coin(0.01))
                frame[i] ^= 1 << bit, noise = 1;
    unseen = noise && crc8(frame, 15) == frame[15];
    return 0;
}

// RUN: --prop 'Pmax unseen'
// ENGINE: game
// VALUE: 0.00028620147121525262036

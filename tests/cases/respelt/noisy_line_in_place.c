/* wide/noisy_line.c, with noise in place, and a CRC with no branch. */
#include <qprover.h>
#include <stdint.h>

bool accepted, damaged;

static uint8_t crc8(const uint8_t *from, const uint8_t *to)
{
    unsigned crc = 0;
    while (from != to) {
        crc ^= *from++;
        for (int bit = 0; bit < 8; bit++)
            crc = crc << 1 ^ (0x107 & -(crc >> 7));
    }
    return crc;
}

int main(void)
{
    uint8_t frame[33];
    for (int i = 0; i < 32; i++)
        frame[i] = 'A' + i;
    frame[32] = crc8(frame, frame + 32);
    for (uint8_t *byte = frame; byte != frame + 33; byte++)
        if (coin(0.001)) {
            *byte ^= 1 << uniform(8);
            damaged = true;
        }
    accepted = crc8(frame, frame + 33) == 0;
    return 0;
}

// RUN: --prop 'Pmax accepted && damaged'
// ENGINE: game
// VALUE: 0.000002227041662237838862472

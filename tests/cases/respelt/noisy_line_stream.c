/* wide/noisy_line.c, with a receiver that stores nothing. */
#include <qprover.h>
#include <stdint.h>

bool accepted, damaged;

static uint8_t extend(uint8_t crc, uint8_t byte)
{
    crc ^= byte;
    for (int bit = 8; bit > 0; bit--) {
        if (crc & 0x80)
            crc = crc << 1 ^ 7;
        else
            crc <<= 1;
    }
    return crc;
}

static uint8_t line(uint8_t byte)
{
    if (!coin(0.001))
        return byte;
    damaged = true;
    return byte ^ 0x80 >> uniform(8);
}

int main(void)
{
    uint8_t sent = 0, found = 0;
    for (uint8_t byte = 'A'; byte < 'A' + 32; byte++) {
        sent = extend(sent, byte);
        found = extend(found, line(byte));
    }
    accepted = line(sent) == found;
    return 0;
}

// RUN: --prop 'Pmax accepted && damaged'
// ENGINE: game
// VALUE: 0.000002227041662237838862472

/* Noise may flip a bit in each byte of a block. The receiver asks again, ten times at most, while the CRC is wrong. */
#include <qprover.h>
#include <stdint.h>

enum { SIZE = 32 };

static uint8_t stored[SIZE];

static uint16_t extend(uint16_t crc, uint8_t byte)
{
    crc ^= byte << 8;
    for (int bit = 0; bit < 8; bit++)
        crc = crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1;
    return crc;
}

static bool transfer(void)
{
    uint16_t sent = 0, found = 0;
    for (int i = 0; i < SIZE; i++) {
        sent = extend(sent, 'a' + i);
        stored[i] = ('a' + i) ^ (coin(0.005) ? 1 << uniform(8) : 0);
    }
    for (int i = 0; i < SIZE; i++)
        found = extend(found, stored[i]);
    return found == sent;
}

int main(void)
{
    for (int try = 0; try < 10; try++)
        if (transfer())
            return 0;
    return 1;
}

// RUN: --prop 'P<=1e-8 exit_status != 0'
// ENGINE: game
// VERDICT: holds
// WHY: it takes ten damaged blocks, and (1 - 0.995^32)^10 is 5.1e-9

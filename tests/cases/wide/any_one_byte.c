/* The adversary picks a byte of a block and how to change it. The receiver stores the block as it comes, and asks
 * for it again, ten times at most, while the CRC-16 is wrong. Can it take a damaged block? */
#include <qprover.h>
#include <stdint.h>

enum { SIZE = 16 };
static uint8_t stored[SIZE];
bool corrupt;

static uint16_t extend(uint16_t crc, uint8_t byte)
{
    crc ^= byte << 8;
    for (int bit = 0; bit < 8; bit++)
        crc = crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1;
    return crc;
}

static bool transfer(void)
{
    int where = coin(0.3) ? ndet(SIZE) : -1;
    uint16_t sent = 0, found = 0;
    for (int i = 0; i < SIZE; i++) {
        sent = extend(sent, 32 + i);
        stored[i] = i == where ? (32 + i) ^ (1 + ndet(255)) : 32 + i;
    }
    for (int i = 0; i < SIZE; i++)
        found = extend(found, stored[i]);
    return found == sent;
}

int main(void)
{
    for (int try = 0; try < 10; try++)
        if (transfer()) {
            for (int i = 0; i < SIZE; i++)
                corrupt |= stored[i] != 32 + i;
            return 0;
        }
    return 1;
}

// RUN: --prop 'Pmax corrupt'
// ENGINE: game
// VALUE: 0
// WHY: a CRC of degree 16 with a constant term detects every burst of at most 16 bits

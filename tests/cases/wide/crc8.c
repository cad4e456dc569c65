/* A frame ends in its CRC-8, and the line flips each bit with probability FLIP. Does damage go unseen? */
#include <qprover.h>
#include <stdint.h>

#ifndef SIZE
#define SIZE 16
#endif
#ifndef FLIP
#define FLIP 0.01
#endif

bool unseen;

static uint8_t crc8(const uint8_t *data, int size)
{
    uint8_t crc = 0;
    for (int i = 0; i < size; i++) {
        crc ^= data[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc & 0x80 ? crc << 1 ^ 0x07 : crc << 1;
    }
    return crc;
}

int main(void)
{
    uint8_t frame[SIZE];
    for (int i = 0; i < SIZE - 1; i++)
        frame[i] = 'a' + i;
    frame[SIZE - 1] = crc8(frame, SIZE - 1);

    bool damaged = false;
    for (int bit = 0; bit < 8 * SIZE; bit++) {
        if (coin(FLIP)) {
            frame[bit / 8] ^= 0x80 >> bit % 8;
            damaged = true;
        }
    }
    unseen = damaged && crc8(frame, SIZE) == 0;
    return 0;
}

// RUN: --prop 'Pmax unseen'
// ENGINE: game
// VALUE: 0.00028620147121525262036
// WHY: the MacWilliams identity over the 256 words of the dual code

/* wide/crc8.c, as a shift register that takes each bit from the line. */
#include <qprover.h>
#include <stdint.h>

bool unseen;

static uint8_t shift(uint8_t crc, int bit)
{
    if ((crc >> 7) != bit)
        return crc << 1 ^ 0x07;
    return crc << 1;
}

int main(void)
{
    uint8_t sender = 0, receiver = 0;
    int flips = 0;
    for (int i = 0; i < 128; i++) {
        int bit = i < 120 ? ('a' + i / 8) >> (7 - i % 8) & 1 : sender >> 7, flip = coin(0.01);
        sender = shift(sender, bit);
        receiver = shift(receiver, bit ^ flip);
        flips += flip;
    }
    unseen = flips > 0 && receiver == 0;
    return 0;
}

// RUN: --prop 'Pmax unseen'
// ENGINE: game
// VALUE: 0.00028620147121525262036

/* loops/transfer.c, counting down, with the tries in a function. */
#include <qprover.h>

bool gave_up;

static bool send_packet(void)
{
    unsigned char left = 10;
    do {
        if (coin(0.99))
            return true;
    } while (--left);
    return false;
}

int main(void)
{
    long long remaining = 8000000000;
    while (remaining--)
        if (!send_packet()) {
            gave_up = true;
            return 1;
        }
    return 0;
}

// RUN: --prop 'Pmax gave_up'
// ENGINE: game
// VALUE: 7.99999999968e-11
// WHY: 1 - (1 - LOSS^TRIES)^PACKETS

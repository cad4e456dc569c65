/* Send PACKETS packets, and give up when one has been lost TRIES times. */
#include <qprover.h>
#include <stdint.h>

#ifndef PACKETS
#define PACKETS 8000000000
#endif
#ifndef TRIES
#define TRIES 10
#endif
#ifndef LOSS
#define LOSS 0.01
#endif

bool gave_up;

int main(void)
{
    uint64_t delivered = 0;
    int losses = 0;
    while (delivered < PACKETS) {
        if (!coin(LOSS)) {
            delivered++;
            losses = 0;
        } else if (++losses == TRIES) {
            gave_up = true;
            break;
        }
    }
    return gave_up;
}

// RUN: --prop 'Pmax gave_up'
// ENGINE: game
// VALUE: 7.99999999968e-11
// WHY: 1 - (1 - LOSS^TRIES)^PACKETS

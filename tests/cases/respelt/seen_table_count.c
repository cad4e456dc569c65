/* wide/seen_table.c, with bytes, whose bits are counted at the end. */
#include <qprover.h>
#include <stdint.h>

static uint8_t seen[4];

int main(void)
{
    for (int number = 29; number >= 0; number--)
        if (coin(0.81))
            seen[number >> 3] |= 1 << (number & 7);
    int received = 0;
    for (int i = 0; i < 4; i++)
        received += __builtin_popcount(seen[i]);
    return received < 20;
}

// RUN: --prop 'Pmax exit_status != 0'
// ENGINE: game
// VALUE: 0.01785152611421229873615

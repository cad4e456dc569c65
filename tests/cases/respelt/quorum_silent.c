/* A mask of the replicas that are still silent, with a count of the replies beside it. */
#include <qprover.h>
#include <stdint.h>

bool committed;

int main(void)
{
    uint64_t silent = (UINT64_C(1) << 48) - 1;
    int replies = 0, rounds = 2;
    while (rounds--)
        for (uint64_t bit = 1; bit < UINT64_C(1) << 48; bit <<= 1)
            if (silent & bit && !coin(0.3)) {
                silent &= ~bit;
                replies++;
            }
    committed = replies >= 44;
    return 0;
}

// RUN: --prop 'Pmax committed'
// ENGINE: game
// VALUE: 0.5637284402381417495

/* loops/transfer.c, with five tries, and its losses drawn through a double. */
#include <stdbool.h>
#include <stdlib.h>

bool gave_up;

int main(void)
{
    for (long long packet = 0; packet < 4000000000 && !gave_up; packet++) {
        int tries = 0;
        while (tries < 5 && (double)rand() / RAND_MAX < 0.01)
            tries++;
        gave_up = tries == 5;
    }
    return gave_up;
}

// RUN: --prop 'Pmax gave_up'
// ENGINE: game
// VALUE: 0.32967998644054582553
// WHY: 1 - (1 - (21474837 / 2^31)^5)^4000000000

/* wide/seen_table.c, with a flag for each probe. */
#include <qprover.h>

static bool seen[64];

int main(void)
{
    int received = 0;
    for (int number = 0; number != 30; number++) {
        if (coin(0.1) || coin(0.1))
            continue;
        received += !seen[number];
        seen[number] = true;
    }
    return received < 20;
}

// RUN: --prop 'Pmax exit_status != 0'
// ENGINE: game
// VALUE: 0.01785152611421229873615

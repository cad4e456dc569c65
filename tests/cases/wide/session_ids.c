/* Hand out random session ids, and look for two that are equal. */
#include <qprover.h>
#include <stdlib.h>

#ifndef SESSIONS
#define SESSIONS 40
#endif

bool collision;

int main(void)
{
    int id[SESSIONS];
    for (int i = 0; i < SESSIONS; i++) {
        id[i] = rand();
        for (int j = 0; j < i; j++)
            if (id[j] == id[i])
                collision = true;
    }
    return 0;
}

// RUN: --prop 'Pmax collision'
// ENGINE: game
// VALUE: 3.6321574036413490723e-7
// WHY: 1 minus the product of 1 - i / 2^31

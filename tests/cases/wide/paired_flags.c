/* Twenty channels. Each is opened if it is configured, and must be open when it is used. */
#include <qprover.h>

#define CHANNELS 20

bool configured[CHANNELS], opened[CHANNELS];

int main(void)
{
    for (int i = 0; i < CHANNELS; i++)
        configured[i] = ndet(2);
    for (int i = 0; i < CHANNELS; i++)
        if (configured[i])
            opened[i] = true;
    for (int i = 0; i < CHANNELS; i++)
        if (configured[i] && !opened[i])
            reach_error();
    if (coin(0.2))
        reach_error();
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/5
// WHY: just the last coin leads to the error: each configured channel was opened

/* Each stage of a fabric joins two switches to the next two by four links. Some links are down. Is there a path? */
#include <qprover.h>

#ifndef STAGES
#define STAGES 100
#endif

bool connected;
static bool up[STAGES][2][2];

int main(void)
{
    for (int stage = 0; stage < STAGES; stage++)
        for (int from = 0; from < 2; from++)
            for (int to = 0; to < 2; to++)
                up[stage][from][to] = coin(0.9);

    bool left = true, right = false;
    for (int stage = 0; stage < STAGES; stage++) {
        bool next_left = (left && up[stage][0][0]) || (right && up[stage][1][0]);
        right = (left && up[stage][0][1]) || (right && up[stage][1][1]);
        left = next_left;
    }
    connected = left || right;
    return 0;
}

// RUN: --prop 'Pmax connected'
// ENGINE: game
// VALUE: 0.95605369115846644525
// WHY: a recurrence on how many switches of a stage are reached

/* wide/fabric.c, with a flood that marks each switch. */
#include <qprover.h>

static bool down[100][2][2], reached[101][2] = {{true}};
bool connected;

int main(void)
{
    for (int link = 0; link < 400; link++)
        down[link / 4][link / 2 % 2][link % 2] = coin(0.1);
    for (int stage = 0; stage < 100; stage++)
        for (int from = 0; from < 2; from++)
            for (int to = 0; to < 2; to++)
                if (reached[stage][from] && !down[stage][from][to])
                    reached[stage + 1][to] = true;
    connected = reached[100][0] || reached[100][1];
    return 0;
}

// RUN: --prop 'Pmax connected'
// ENGINE: game
// VALUE: 0.95605369115846644525

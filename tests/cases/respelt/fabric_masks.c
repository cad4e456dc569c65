/* wide/fabric.c, with four bits for each stage. */
#include <qprover.h>
#include <stdint.h>

bool connected;

int main(void)
{
    uint8_t links[100] = {0}, reached = 1;
    for (int link = 0; link < 400; link++)
        links[link / 4] |= coin(0.9) << link % 4;
    for (int stage = 0; stage < 100; stage++)
        reached = (reached & 1 ? links[stage] & 3 : 0) | (reached & 2 ? links[stage] >> 2 : 0);
    connected = reached;
    return 0;
}

// RUN: --prop 'Pmax connected'
// ENGINE: game
// VALUE: 0.95605369115846644525

/* A prober notes the number of its last reply, and asks just whether that is the probe that it has sent last. */
#include <qprover.h>
#include <stdlib.h>

struct prober {
    int sent, received, acknowledged;
};

bool silent;

static void probe(struct prober *it)
{
    it->sent++;
    if (!coin(0.5)) {
        it->received++;
        it->acknowledged = it->sent;
    }
    while (it->acknowledged != it->sent && coin(0.5))
        continue;
}

int main(void)
{
    struct prober *it = calloc(1, sizeof *it);
    while (it->sent < 120)
        probe(it);
    silent = it->received == 0;
    return 0;
}

// RUN: --prop 'Pmax silent' --without merge-paths
// ENGINE: game
// VALUE: 1/1329227995784915872903807060280344576
// STATES: 3000
// WHY: 2^-120. With each number of the last reply, there would be some 600,000 states

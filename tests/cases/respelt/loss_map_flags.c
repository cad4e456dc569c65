/* wide/loss_map.c, with an array of flags and a pointer. */
#include <qprover.h>

bool beyond_repair;

int main(void)
{
    bool lost[64];
    for (bool *frame = lost; frame != lost + 64; frame++)
        *frame = coin(0.1);
    int run = 0;
    for (const bool *frame = lost; frame != lost + 64 && run < 3; frame++)
        run = *frame ? run + 1 : 0;
    beyond_repair = run == 3;
    return 0;
}

// RUN: --prop 'Pmax beyond_repair'
// ENGINE: game
// VALUE: 0.054529005690666559216

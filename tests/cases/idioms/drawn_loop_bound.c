/* Thirty rounds use the same number of slots, which is drawn once. There are just 32 runs. */
#include <qprover.h>

static int uses[32];
bool busy;

static void use_slots(int count)
{
    for (int i = 0; i < count; i++)
        uses[i]++;
}

int main(void)
{
    int count = uniform(32);
    for (int round = 0; round < 30; round++)
        use_slots(count);
    busy = uses[3] > 0;
    return 0;
}

// RUN: --prop 'Pmax busy'
// ENGINE: game
// VALUE: 7/8
// WHY: slot 3 is used if the draw is at least 4, which 28 of the 32 values are

/* wide/quorum.c, with a flag for each replica. */
#include <qprover.h>

static bool replied[48];
bool committed;

static void ask_the_silent(void)
{
    for (int i = 0; i < 48; i++)
        if (!replied[i])
            replied[i] = coin(0.7);
}

int main(void)
{
    ask_the_silent();
    ask_the_silent();
    int replies = 0;
    for (int i = 0; i < 48; i++)
        replies += replied[i];
    committed = replies >= 44;
    return 0;
}

// RUN: --prop 'Pmax committed'
// ENGINE: game
// VALUE: 0.5637284402381417495

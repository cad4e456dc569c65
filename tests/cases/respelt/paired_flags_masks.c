/* wide/paired_flags.c, with masks. */
#include <qprover.h>

int main(void)
{
    unsigned configured = 0, opened = 0;
    for (int i = 0; i < 20; i++)
        configured = configured << 1 | ndet(2);
    for (unsigned bit = 1; bit < 1 << 20; bit <<= 1)
        if (configured & bit)
            opened |= bit;
    if (configured & ~opened || coin(0.2))
        reach_error();
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/5

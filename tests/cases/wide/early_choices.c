/* The adversary makes all its choices before any coin is tossed, and each coin matters just together with one of them. */
#include <qprover.h>
#include <stdint.h>

bool fail;

int main(void)
{
#if STYLE == 1
    struct { unsigned up : 1, ok : 1; } peers[20] = {0};
    for (int i = 0; i < 20; i++)
        peers[i].up = ndet(2);
    for (int i = 0; i < 20; i++)
        if (peers[i].up)
            peers[i].ok = !coin(0.01);
    for (int i = 0; i < 20; i++)
        fail |= peers[i].up && !peers[i].ok;
#elif STYLE == 2
    uint32_t used = __VERIFIER_nondet_uint();
    int lost = 0;
    for (int link = 0; link < 24; link++)
        if (used >> link & 1)
            lost += coin(0.1);
    fail = lost == 2;
#else
    char up[20];
    for (char *peer = up; peer != up + 20; peer++)
        *peer = ndet(2);
    for (int i = 0; i < 20; i++)
        if (up[i] && coin(0.01 * (i + 1)))
            fail = true;
#endif
    return 0;
}

// RUN: -D STYLE=1 --prop 'Pmax fail'
// ENGINE: game
// VALUE: 1820930624027691291108013394556638101999/10000000000000000000000000000000000000000
// WHY: 1 - 0.99^20
//
// RUN: -D STYLE=2 --prop 'Pmax fail'
// ENGINE: game
// VALUE: 2851798070642983299/10000000000000000000
// WHY: exactly two of n are likeliest lost for n = 19. An adversary who saw the coins would stop at two
//
// RUN: -D STYLE=3 --prop 'Pmax fail'
// ENGINE: game
// VALUE: 6833499134396537810610543611963/7629394531250000000000000000000
// WHY: 1 - 0.99 * 0.98 * ... * 0.80

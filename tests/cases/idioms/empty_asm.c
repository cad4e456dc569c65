/* A counter passes through an empty asm, so that the compiler keeps the loop. */
#include <qprover.h>

int spins;

int main(void)
{
    int n = 0;
    while (n < 3 && coin(0.5)) {
        n++;
        asm("" : "=r"(n) : "0"(n));
    }
    spins = n;
    return 0;
}

// RUN: --prop 'Emax spins'
// ENGINE: game
// VALUE: 7/8
// WHY: native enumeration

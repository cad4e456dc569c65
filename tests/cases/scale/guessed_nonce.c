// The adversary guesses before each draw, and no guess is better than another.
#include <stdlib.h>

bool spoofed;

int main(void)
{
    for (int i = 0; i < 2; i++) {
        int guess = __VERIFIER_nondet_int();
        if (guess == DRAW)
            spoofed = true;
    }
    return 0;
}

// RUN: --prop 'Pmax spoofed' -D 'DRAW=rand()'
// ENGINE: game
// VALUE: 4294967295/4611686018427387904
// WHY: 1 - (1 - 2^-31)^2
//
// RUN: --prop 'Pmax spoofed' -D 'DRAW=uniform(100000)'
// ENGINE: game
// VALUE: 0.0000199999
// WHY: 1 - (1 - 1/100000)^2
//
// RUN: --prop 'Pmin spoofed' -D 'DRAW=uniform(100000)'
// ENGINE: game
// VALUE: 0
// WHY: a negative guess never hits

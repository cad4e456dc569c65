/* The greatest of 40 arbitrary delays is at least each of them. */
#include <qprover.h>

extern int __VERIFIER_nondet_int(void);

int main(void)
{
    int delay[40], worst = 0;
    for (int i = 0; i < 40; i++) {
        delay[i] = __VERIFIER_nondet_int();
        if (delay[i] > worst)
            worst = delay[i];
    }
    for (int i = 0; i < 40; i++)
        if (delay[i] > worst)
            reach_error();
    if (coin(0.1))
        reach_error();
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/10
// WHY: just the last coin leads to the error: worst is at least each delay

/* A retry adds a fifth entry to a history of four. */
#include <qprover.h>

int history[4];
int fail;

int main(void)
{
    fail = coin(0.01);
    int tries = coin(0.25) ? 5 : 4;
    for (int i = 0; i < tries; i++)
        history[i] = 1;
    return 0;
}

// RUN: --prop 'P<=0.02 fail'
// ENCLOSES: 103/400
// SAYS: undefined
// SAYS: ub_stray_write.c:12
// WHY: gcc -O0 puts `fail` right after `history`, so 1/4 + 3/4 * 1/100; AddressSanitizer reports the write
//
// RUN: --assume-no-ub --prop 'P<=0.3 fail'
// VERDICT: holds
// WHY: the threshold holds on any layout, and the flag must be listed as an assumption

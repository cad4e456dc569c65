/* A claim about each of up to 100,000 samples. */
#include <assert.h>
#include <stdlib.h>

extern int __VERIFIER_nondet_int(void);

#ifndef FIRST
#define FIRST 0
#endif

int main(void)
{
    int count = __VERIFIER_nondet_int();
    if (count <= 0 || count > 100000)
        return 0;
    int *samples = malloc(count * sizeof *samples);
#if STYLE == 1
    for (int i = FIRST; i < count; i++)
        samples[i] = i;
    for (int i = 0; i < count; i++)
        assert(samples[i] == i);
#else
    int worst = 0;
    for (int i = 0; i < count; i++) {
        samples[i] = __VERIFIER_nondet_int();
        if (i >= FIRST && samples[i] > worst)
            worst = samples[i];
    }
    for (int i = count - 1; i >= 0; i--)
        assert(samples[i] <= worst);
#endif
    return 0;
}

// RUN: -D STYLE=1 -D FIRST=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=1 -D FIRST=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1

// RUN: -D STYLE=2 -D FIRST=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=2 -D FIRST=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1

/* Claims about every element that are no linear inequality, or that relate several arrays. SHORT leaves elements out. */
#include <assert.h>
#include <qprover.h>
#include <stdlib.h>

int main(void)
{
    int count = 2 + ndet(100000);
    int *ids = malloc(count * sizeof *ids);
#if STYLE == 1
    for (int i = SHORT; i < count; i++) {
        int id = __VERIFIER_nondet_int();
        ids[i] = id ? id : 1;
    }
    for (int i = 0; i < count; i++)
        assert(ids[i] != 0);
#elif STYLE == 2
    if (count % 2 && !SHORT)
        return 0;
    for (int pair = 0; pair < count / 2; pair++) {
        ids[2 * pair] = -1;
        ids[2 * pair + 1] = 1;
    }
    for (int i = 0; i < count; i++)
        assert(ids[i] != 0);
#elif STYLE == 4
    int sum = 0;
    for (int i = 0; i < count; i++)
        ids[i] = SHORT && i == 40 ? 3 : 2;
    for (int i = 0; i < count; i++)
        sum += ids[i];
    assert(sum == 2 * count);
#elif STYLE == 5
    int wanted = __VERIFIER_nondet_int(), place = 0;
    for (int i = 0; i < count; i++)
        ids[i] = __VERIFIER_nondet_int();
    while (place < count && ids[place] != wanted)
        place++;
    for (int i = 0; i < place + SHORT && i < count; i++)
        assert(ids[i] != wanted);
#else
    unsigned delays[40];
    size_t best = 0;
    for (int i = 0; i < 40; i++)
        delays[i] = __VERIFIER_nondet_uint();
    for (size_t i = 1; i < 40 - SHORT; i++)
        if (delays[i] < delays[best])
            best = i;
    for (size_t i = 0; i < 40; i++)
        assert(delays[best] <= delays[i]);
#endif
    return 0;
}

// RUN: -D STYLE=1 -D SHORT=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=1 -D SHORT=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
//
// RUN: -D STYLE=2 -D SHORT=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=2 -D SHORT=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
//
// RUN: -D STYLE=3 -D SHORT=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=3 -D SHORT=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
//
// RUN: -D STYLE=4 -D SHORT=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=4 -D SHORT=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
//
// RUN: -D STYLE=5 -D SHORT=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=5 -D SHORT=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1

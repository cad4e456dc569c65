/* Claims about each element of a large matrix, and about the greatest of some numbers in two orders. */
#include <assert.h>
#include <qprover.h>

enum { ROWS = 1000, COLUMNS = 1500 };

int __VERIFIER_nondet_int(void);

#if STYLE == 1
int main(void)
{
    static int costs[ROWS][COLUMNS], copy[ROWS][COLUMNS];
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            costs[i][j] = __VERIFIER_nondet_int();
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS - SHORT; j++)
            copy[i][j] = costs[i][j];
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            assert(copy[i][j] == costs[i][j]);
    return 0;
}
#else
int main(void)
{
    int delays[16], forwards = 0, backwards = 0;
    for (int i = 0; i < 16; i++)
        delays[i] = __VERIFIER_nondet_int();
    for (int i = 0; i < 16; i++)
        forwards = forwards < delays[i] ? delays[i] : forwards;
    for (int i = 15; i >= SHORT; i--)
        backwards = backwards < delays[i] ? delays[i] : backwards;
    assert(forwards == backwards);
    return 0;
}
#endif

// RUN: -D STYLE=1 -D SHORT=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=1 -D SHORT=1 --prop 'Pmax=? [ F "error" ]' --max-refinements 1
// ENGINE: game
// ENCLOSES: 1
//
// RUN: -D STYLE=2 -D SHORT=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=2 -D SHORT=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1

/* Draws after a seed that may have been used before are not random. */
#include <stdlib.h>

char state[64], copy[64];

int main(void)
{
    FIRST;
    int mine = random() % 4;
    SECOND;
    return mine == random() % 4;
}

// RUN: -D 'FIRST=srandom(1)' -D 'SECOND=initstate(2, state, 64)' --prop 'Pmax exit_status == 1'
// VALUE: 1/4
// ENGINE: game
//
// RUN: -D 'FIRST=initstate(7, state, 64)' -D 'SECOND=initstate(7, copy, 64)' --prop 'Pmax exit_status == 1'
// ENCLOSES: 1
// ENGINE: game
//
// RUN: -D 'FIRST=initstate(7, copy, 64), initstate(7, state, 64)' -D 'SECOND=setstate(copy)' --prop 'Pmax exit_status == 1'
// ENCLOSES: 1
// ENGINE: game
//
// RUN: -D FIRST= -D 'SECOND=srand48(1); return lrand48() < 0 || rand_r(&(unsigned){1}) < 0 || arc4random_uniform(5) > 4' --prop 'Pmax exit_status == 1'
// VALUE: 0

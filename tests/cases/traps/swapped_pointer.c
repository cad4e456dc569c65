/* A member is read and at once written again, as a counter of statistics is. But it holds an address, which matters in
 * the last turn. */
#include <qprover.h>
#include <stdint.h>
#include <stdlib.h>

void done(int *result);

#if STYLE == 1
typedef uintptr_t handle;
#else
typedef int *handle;
#endif

struct job { handle waiter; } *job;
const int table[16];
int flag;
bool fail;

int main(void)
{
    job = calloc(1, sizeof *job);
    unsigned hash = 1;
    for (int i = 0; i < 600; i++) {
        int *next = coin(0.5) ? NULL : (int *)&table[uniform(15)];
        int *old = (int *)job->waiter;
        job->waiter = (handle)(i == 598 ? &flag : next);
#if STYLE == 2
        if (i == 599)
            *old = 7;
#else
        done(old);
#endif
        for (int k = 0; k < 200; k++)
            hash = hash * 33 + k;
    }
    fail = flag == 7 && hash != 0;
}

// RUN: -D STYLE=0 --prop 'Pmax fail'
// ENGINE: game
// VALUE: 1
// WHY: the last call is given the flag's address

// RUN: -D STYLE=1 --prop 'Pmax fail'
// ENGINE: game
// VALUE: 1
// WHY: the same

// RUN: -D STYLE=2 --prop 'Pmax fail'
// ENGINE: game
// VALUE: 1
// WHY: the last turn writes through it

/* Must be refused: only sequential C has a meaning. */
#include <unistd.h>

int delivered;

int main(void)
{
    if (fork() == 0)
        delivered = coin(0.3);
    return 0;
}

// RUN: --prop 'Pmax delivered'
// ENGINE: game
// REFUSED: bad14.c:8
// WHY: concurrency is out of scope

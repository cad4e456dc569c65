/* One side takes the odd stream numbers, until they wrap. */
#include <qprover.h>

int main(void)
{
    unsigned stream = 101;
    do
        stream += 2;
    while (stream > 100);
    if (stream % 2 == 0 || coin(0.05))
        reach_error();
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/20
// WHY: just the last coin leads to the error: stream is odd throughout, and wraps to 1

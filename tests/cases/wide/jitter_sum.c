/* A device reconnects with exponential back-off and full jitter. How likely is it to wait more than 3 s in all? */
#include <qprover.h>
#include <stdlib.h>

unsigned waited_ms;

int main(void)
{
    unsigned ceiling = 500;
    for (int pause = 0; pause < 4 && coin(0.3); pause++) {
        waited_ms += rand() % (ceiling + 1);
        ceiling *= 2;
    }
    return 0;
}

// RUN: --prop 'Pmax waited_ms > 3000'
// ENGINE: game
// VALUE: 0.005956814243641660564642
// WHY: exact integer convolution of the residues of 2^31, weighted by the number of pauses

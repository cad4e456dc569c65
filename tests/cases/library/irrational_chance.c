/* Probabilities and rewards that come from <math.h>, and have no rational value that could be kept. */
#include <math.h>
#include <qprover.h>
#include <stdlib.h>

bool lost;

int main(void)
{
#if STYLE == 1
    lost = coin(1 - pow(1 - 1e-5, 8 * 1500));
#elif STYLE == 2
    lost = drand48() < 1 - pow(1 - 1e-5, 8 * 1500);
#else
    for (int slot = 0; slot < 30; slot++) {
        lost |= coin(-expm1(-0.1));
        reward(log(2) / 3);
    }
#endif
    return 0;
}

// RUN: -D STYLE=1 --prop 'Pmax lost'
// VALUE: 0.1130800954384925753463272549
//
// RUN: -D STYLE=2 --prop 'Pmax lost'
// ENGINE: game
// VALUE: 31829217229853/281474976710656
// WHY: the draws of 48 bits below the value that glibc computes
//
// RUN: -D STYLE=3 --prop 'Pmin lost'
// VALUE: 0.9502129316321360570206575843
// WHY: 1 - exp(-3)
//
// RUN: -D STYLE=3 --prop 'Rmax=? [ C ]'
// VALUE: 6.9314718055994530941723212146
// WHY: 10 log 2

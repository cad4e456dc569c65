/* A memory word survives one flipped bit but not two. It is scrubbed every PERIOD ticks. */
#include <qprover.h>
#include <stdint.h>

#ifndef TICKS
#define TICKS 100000000500
#endif
#ifndef PERIOD
#define PERIOD 1000
#endif
#ifndef UPSET
#define UPSET 1e-7
#endif

bool lost;

int main(void)
{
    int flipped = 0;
    for (uint64_t tick = 1; tick <= TICKS; tick++) {
        if (coin(UPSET) && ++flipped == 2) {
            lost = true;
            break;
        }
        if (tick % PERIOD == 0)
            flipped = 0;
    }
    return 0;
}

// RUN: --prop 'Pmax lost'
// ENGINE: game
// VALUE: 0.3931458339043209475
// WHY: product over the periods of the chance of at most one upset

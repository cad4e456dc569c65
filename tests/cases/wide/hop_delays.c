/* Each of HOPS routers delays a packet by less than JITTER microseconds. */
#include <qprover.h>

#ifndef HOPS
#define HOPS 6
#endif
#ifndef JITTER
#define JITTER 1000000
#endif
#ifndef DEADLINE
#define DEADLINE 4500000
#endif

bool late;

int main(void)
{
    int delay = 0;
    for (int hop = 0; hop < HOPS; hop++)
        delay += uniform(JITTER);
    late = delay > DEADLINE;
    return 0;
}

// RUN: -D HOPS=5 -D DEADLINE=4000000 --prop 'Pmax late'
// ENGINE: game
// VALUE: 8333208334041664791668949999/1000000000000000000000000000000
// WHY: inclusion and exclusion for a sum of uniform draws

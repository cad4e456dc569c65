/* Draws that are each scaled to tens of thousands of values, and then added, compared or earned. */
#include <math.h>
#include <qprover.h>
#include <stdint.h>
#include <stdlib.h>

bool late;

int main(void)
{
#if STYLE == 1
    int there = rand() / (RAND_MAX + 1.0) * 60000, back = rand() / (RAND_MAX + 1.0) * 60000;
    late = there + back > 100000;
#elif STYLE == 2
    int there = (uint64_t)rand() * 60000 >> 31, back = rand() / (RAND_MAX / 60000 + 1);
    late = there + back > 100000;
#elif STYLE == 3
    int there = (int)floor(drand48() * 60000), back = lround(drand48() * 30000);
    late = there + back > 80000;
#elif STYLE == 4
    do {
        int ours = drand48() * 50000, theirs = drand48() * 50000;
        if (abs(ours - theirs) > 2000) {
            late = ours < theirs;
            break;
        }
    } while (!coin(0.1));
#elif STYLE == 5
    reward((int)(drand48() * 6e4));
#elif STYLE == 6
    for (int window = 20000; window <= 80000; window *= 2) {
        unsigned wait = 1000 + (unsigned)(rand() / (RAND_MAX + 1.0) * window);
        reward(wait);
        if (coin(0.5))
            break;
    }
#elif STYLE == 7
    while (!coin(0.25))
        reward(500000 + random() % 1000000);
#else
    late = -log(drand48()) * 100 > 200;
#endif
    return 0;
}

// RUN: -D STYLE=1 --prop 'Pmax late'
// ENGINE: game
// VALUE: 256166348650251815/4611686018427387904
// WHY: these values come from finding the first draw with each result by bisection, and adding up the weights in integers
//
// RUN: -D STYLE=2 --prop 'Pmax late'
// ENGINE: game
// VALUE: 500282551107525/9007199254740992
//
// RUN: -D STYLE=3 --prop 'Pmax late'
// ENGINE: game
// VALUE: 550085539403060169125576523/19807040628566084398385987584
//
// RUN: -D STYLE=4 --prop 'Pmax late'
// ENGINE: game
// VALUE: 182537883481064350387202759325/368182271523047999493736941953
//
// RUN: -D STYLE=5 --prop Rmax
// ENGINE: game
// VALUE: 8444108563831295341/281474976710656
//
// RUN: -D STYLE=6 --prop Rmax
// ENGINE: game
// VALUE: 266330963851/8388608
//
// RUN: -D STYLE=7 --prop Rmax
// ENGINE: game
// VALUE: 786385879377/262144
//
// RUN: -D STYLE=8 --prop 'Pmax late'
// ENGINE: game
// VALUE: 38093495697156/281474976710656
// WHY: so many results of `drand48` lie below exp(-2)

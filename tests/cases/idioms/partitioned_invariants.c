/* Assertions that hold by a relation which is not convex, or by how fast a total can grow. With SLACK they fail. */
#include <assert.h>
#include <qprover.h>

int __VERIFIER_nondet_int(void);
unsigned __VERIFIER_nondet_uint(void);

#if STYLE == 1
/* The indices of a ring wrap around. */
int main(void)
{
    int head = 0, tail = 0, count = 0;
    while (ndet(2)) {
        if (ndet(2)) {
            if (count < 1000)
                head = (head + 1) % 1000, count++;
        } else if (count + SLACK > 0) {
            tail = (tail + 1) % 1000, count--;
        }
        assert((tail + count) % 1000 == head && count >= 0);
    }
}
#elif STYLE == 2
/* Each byte has two hexadecimal digits. */
int main(void)
{
    int bytes = ndet(1000000), decoded = 0;
    for (int digit = 0; digit < 2 * bytes + SLACK; digit++)
        if (digit % 2 == 0)
            decoded++;
    assert(decoded == bytes);
}
#elif STYLE == 3
/* A total of 64 bits cannot overflow in as many turns as an `int` counts. */
int main(void)
{
    int rounds = __VERIFIER_nondet_int();
    long long window = 0, sent = 0;
    for (int round = 0; round < rounds; round++) {
        window++;
        sent += window + SLACK;
        assert(2 * sent == window * window + window);
    }
}
#else
/* A recursive sum wraps around. */
static unsigned advance(unsigned number, unsigned steps)
{
    return steps ? advance(number + 1, steps - 1) : number + SLACK;
}

int main(void)
{
    unsigned number = __VERIFIER_nondet_uint(), steps = __VERIFIER_nondet_uint();
    assert(advance(number, steps) == number + steps);
}
#endif

// RUN: -D STYLE=1 -D SLACK=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=1 -D SLACK=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
//
// RUN: -D STYLE=2 -D SLACK=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=2 -D SLACK=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
//
// RUN: -D STYLE=3 -D SLACK=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=3 -D SLACK=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
//
// RUN: -D STYLE=4 -D SLACK=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=4 -D SLACK=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1

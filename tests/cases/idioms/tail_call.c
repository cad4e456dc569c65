/* Recursion by tail calls, to a depth that the adversary picks. */
#include <assert.h>
#include <qprover.h>

static unsigned moved(unsigned from, unsigned to) { return from ? moved(from - 1, to + 1) : to; }

static int swapped(int turns, int a, int b)
{
    if (turns == 0)
        return a;
    return swapped(turns - 1, b, a);
}

static int drained;

static void drain(unsigned left)
{
    if (left == 0) {
        drained = 1;
        return;
    }
    drain(left - 1);
}

int main(void)
{
    unsigned a = __VERIFIER_nondet_uint(), b = __VERIFIER_nondet_uint();
#if STYLE == 1
    assert(moved(a, b) == a + b);
#elif STYLE == 2
    assert(swapped(1000 + coin(0.25), 1, 2) == 1);
#else
    drain(a);
    assert(drained);
#endif
    return 0;
}

// RUN: -D STYLE=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=2 --prop 'Pmax=? [ F "error" ]'
// VALUE: 1/4
//
// RUN: -D STYLE=3 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0

/* Loops that keep an equation between products. With SLIP, they do not. */
#include <assert.h>
#include <qprover.h>

int main(void)
{
    unsigned count = __VERIFIER_nondet_uint(), size = __VERIFIER_nondet_uint(), sent = 0;
#if STYLE == 1
    for (unsigned blocks = 0; blocks != count; blocks++, sent += size + SLIP)
        assert(sent == blocks * size);
#elif STYLE == 3
    unsigned full = 0;
    for (unsigned left = count; left; left--) {
        assert(full * size + sent + left == count);
        if (++sent == size + SLIP)
            full++, sent = 0;
    }
#else
    for (unsigned round = 0; ndet(2); sent += ++round + SLIP)
        assert(2 * sent == round * (round + 1));
#endif
    return 0;
}

// RUN: -D STYLE=1 -D SLIP=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=2 -D SLIP=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=3 -D SLIP=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=3 -D SLIP=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
//
// RUN: -D STYLE=1 -D SLIP=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1

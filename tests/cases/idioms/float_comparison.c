/* A reading may be any double, NaN included. Does a test of its range keep it within that range? */
#include <assert.h>
#include <qprover.h>

extern double __VERIFIER_nondet_double(void);

int main(void)
{
    double reading = __VERIFIER_nondet_double(), most = __VERIFIER_nondet_double();
#ifdef REFUSES
    if (reading < 0 || reading > most)
        return 1;
#else
    if (!(reading >= 0 && reading <= most))
        return 1;
#endif
    if (coin(0.25))
        assert(reading == reading && most > -1.5);
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D REFUSES --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/4
// WHY: NaN is neither below 0 nor above anything

// RUN: --target i686-linux-gnu -D REFUSES --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// ENCLOSES: 1/4

/* Libraries and compilers differ on the lesser of two zeros, and on the bits of a NaN. */
#include <assert.h>
#include <math.h>

double __VERIFIER_nondet_double(void);

int main(void)
{
    volatile double zero = 0.0;
    volatile union {
        float real;
        unsigned bits;
    } a, b;
#if STYLE <= 2
    double x = __VERIFIER_nondet_double();
    if (x > -2 && x < -0.25)
        assert(STYLE == 1 ? 1 / fmax(zero, ceil(x)) > 0 : 1 / fmin(-zero, -ceil(x)) < 0);
#elif STYLE == 3
    a.bits = 0x7f800001;
    a.real = -a.real;
    assert(a.bits != 0xff800001);
#elif STYLE == 5
    static float folded = 0.0f / 0.0f;
    a.real = folded, b.real = zero / zero;
    assert(a.bits == b.bits);
#elif STYLE == 6
    a.real = __builtin_nanf("5");
    assert(a.bits == 0x7fc00000);
#elif STYLE == 7
    a.real = zero / zero;
    assert((a.bits & 0x7fffffff) > 0x7f800000 && isnan(a.real) && fmax(a.real, 1) == 1);
#else
    a.bits = 0x7fc00001, b.bits = 0x7fc00002;
    a.real = a.real + b.real;
    assert(a.bits != PAYLOAD);
#endif
    return 0;
}

// RUN: -D STYLE=1 --prop 'Pmax=? [ F "error" ]' --max-refinements 8
// ENGINE: game
// ENCLOSES: 1
//
// RUN: -D STYLE=2 --prop 'Pmax=? [ F "error" ]' --max-refinements 8
// ENGINE: game
// ENCLOSES: 1
//
// RUN: -D STYLE=3 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// ENCLOSES: 1
//
// RUN: -D STYLE=4 -D PAYLOAD=0x7fc00001 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// ENCLOSES: 1
//
// RUN: -D STYLE=4 -D PAYLOAD=0x7fc00002 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// ENCLOSES: 1
//
// RUN: -D STYLE=5 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// ENCLOSES: 1
// WHY: gcc folds the quotient to a positive NaN, and x86-64 computes a negative one
//
// RUN: -D STYLE=6 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// ENCLOSES: 1
//
// RUN: -D STYLE=7 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0

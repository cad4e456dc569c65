/* The adversary picks a floating-point value, on which the program computes. */
#include <assert.h>
#include <math.h>
#include <qprover.h>

float __VERIFIER_nondet_float(void);
double __VERIFIER_nondet_double(void);

int main(void)
{
#if STYLE == 1
    double sample = __VERIFIER_nondet_double();
    if (!(sample >= 0.001 && sample <= 2))
        return 0;
    double smoothed = 0.875 * 0.2 + 0.125 * sample;
    double deviation = 0.75 * 0.1 + 0.25 * fabs(0.2 - sample);
    assert(smoothed + 4 * deviation < LIMIT || !coin(0.25));
#elif STYLE == 2
    float load = __VERIFIER_nondet_float();
    if (load >= 0 && load <= 1)
        assert(load * (1 - load) < LIMIT);
#elif STYLE == 3
    float weight = __VERIFIER_nondet_float();
    if (weight >= -1 && weight <= 1 && (weight > 0 || LIMIT))
        assert(1 / (weight * 0) > 0);
#elif STYLE == 5
    float x = __VERIFIER_nondet_float();
    if (x >= 1 && x <= 3)
        assert(atanf((x - 2) / (x - 2)) < 2);
#elif STYLE == 6
    double x = __VERIFIER_nondet_double();
    if (x > 0 && x * 0 == 0)
        assert(1 / (double) ((long double) (x - 1) * 0.0L) < 0);
#elif STYLE == 7
    union { float real; unsigned bits; } negated = {-__VERIFIER_nondet_float()};
    assert(negated.real * 0 == 0 || (negated.bits & 0xff) != 0x55);
#elif STYLE == 8
    double x = __VERIFIER_nondet_double();
    if (x != x && x * 0 != 0)
        assert(fmin(x, 1) == 1);
#else
    float any = __VERIFIER_nondet_float();
    if (isfinite(any) || LIMIT)
        assert(any * 0 == 0);
#endif
    return 0;
}

// RUN: -D STYLE=1 -D LIMIT=2.53 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
// WHY: the greatest time-out is 2.525
//
// RUN: -D STYLE=1 -D LIMIT=2.52 --prop 'Pmax=? [ F "error" ]' --without fuzz
// ENGINE: game
// VALUE: 1/4
//
// RUN: -D STYLE=2 -D LIMIT=0.251 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=3 -D LIMIT=0 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=3 -D LIMIT=1 --prop 'Pmax=? [ F "error" ]' --without fuzz
// ENGINE: game
// VALUE: 1
// WHY: a negative weight gives -0
//
// RUN: -D STYLE=4 -D LIMIT=1 --prop 'Pmax=? [ F "error" ]' --without fuzz
// ENGINE: game
// VALUE: 1
// WHY: infinity and NaN give NaN
//
// RUN: -D STYLE=5 --prop 'Pmax=? [ F "error" ]' --without fuzz,find-inputs,pdr --max-refinements 12
// ENGINE: game
// ENCLOSES: 1
// WHY: 2 gives NaN
//
// RUN: -D STYLE=6 --prop 'Pmax=? [ F "error" ]' --without fuzz,find-inputs,pdr --max-refinements 12
// ENGINE: game
// ENCLOSES: 1
// WHY: 2 gives 0, and not -0
//
// RUN: -D STYLE=7 --prop 'Pmax=? [ F "error" ]' --without fuzz,find-inputs,pdr --max-refinements 12
// ENGINE: game
// ENCLOSES: 1
// WHY: negation keeps the payload of a NaN
//
// RUN: -D STYLE=8 --prop 'Pmax=? [ F "error" ]' --without fuzz,find-inputs,pdr --max-refinements 12
// ENGINE: game
// ENCLOSES: 1
// WHY: glibc gives NaN for a signalling one

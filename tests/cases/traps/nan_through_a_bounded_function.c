/* The last bits of `sin` are not known, so the quotient may be anything. That includes NaN, which `atan` keeps. */
#include <assert.h>
#include <math.h>

int main(void)
{
    volatile double angle = 0.5;
    double zero = sin(angle) - sin(angle);
    assert(atan(zero / zero) < 2);
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENCLOSES: 1

/* <math.h> and `long double`, on known values. */
#include <errno.h>
#include <float.h>
#include <math.h>
#include <qprover.h>

static int exact(double half, int three)
{
    double whole;
    int exponent;
    return floor(-half) == -1 && ceil(half) == 1 && trunc(-2.7) == -2 && round(2.5) == 3 && rint(2.5) == 2
        && lround(-2.5) == -3 && llrintf(3.5f) == 4 && fabs(-half) == half && fmod(7.5, 2) == 1.5
        && fmin(half, three) == half && fmaxf(half, three) == 3 && copysign(2, -half) == -2
        && sqrt(2.25) == 1.5 && sqrt(2) == 1.4142135623730951 && ldexp(half, three) == 4
        && pow(2, three) == 8 && pow(half, -2) == 4 && pow(-2, three) == -8 && log2(1024) == 10
        && log10(1000) == 3 && exp(0) == 1 && modf(2.75, &whole) == 0.75 && whole == 2
        && frexp(48, &exponent) == 0.75 && exponent == 6;
}

static int approximate(double half)
{
    return (int)(1000 * exp(half)) == 1648 && ceil(log(100) / log(3)) == 5 && sin(half) < half
        && (int)floor(100 * pow(1.6, half)) == 126 && isnan(sqrt(-half)) && log(0 * half) < -1e308;
}

static int extended(int three)
{
    static long double total;
    struct { char tag; long double share; } entry = { 1, 100.0L / three };
    total += entry.share;
    return (int)total == 33 && total > 33.33 && fabsl(-0.25L * three) == 0.75 && sizeof entry == 32
        && (double)0.1L == 0.1 && (long double)DBL_MAX == DBL_MAX;
}

int main(void)
{
#if WHAT == 1
    return coin(pow(0.1, 3));
#elif WHAT == 2
    /* A `long double` has more digits than are kept. */
    return 1.0L + DBL_EPSILON / 4 > 1;
#elif WHAT == 3
    /* And a greater range. */
    long double large = DBL_MAX;
    return large * 4 / 8 < DBL_MAX;
#elif WHAT == 4
    volatile double negative = -1;
    errno = 0;
    return isnan(log(negative)) && errno == EDOM;
#elif WHAT == 5
    return tgamma(4) > 7;
#else
    return !(exact(0.5, 3) && approximate(0.5) && extended(3));
#endif
}

// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1
//
// RUN: --prop 'Pmax exit_status == 1' -DWHAT=1 --exact
// VALUE: 1/1000
//
// RUN: --prop 'Pmax exit_status == 1' -DWHAT=2
// ENCLOSES: 1
//
// RUN: --prop 'Pmax exit_status == 1' -DWHAT=3
// ENCLOSES: 1
//
// RUN: --prop 'Pmax exit_status == 1' -DWHAT=4
// ENCLOSES: 1
//
// RUN: --prop 'Pmax exit_status == 1' -DWHAT=5
// ENCLOSES: 0
// SAYS: `tgamma` is not modelled
// NATIVE

/* The macros of <math.h> that compare and classify. */
#include <assert.h>
#include <float.h>
#include <math.h>

static const double numbers[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0, 0x1p-1023, -0x1p-1022, 1.5, -1.7e308};
static const int classes[] = {FP_NAN,       FP_INFINITE, FP_INFINITE, FP_ZERO,  FP_ZERO,
                              FP_SUBNORMAL, FP_NORMAL,   FP_NORMAL,   FP_NORMAL};

int main(void)
{
    for (int i = 0; i < 9; i++) {
        double x = numbers[i];
        assert(fpclassify(x) == classes[i] && !isnan(x) == (i > 0) && isinf(x) == (i == 1) - (i == 2));
        assert(!isfinite(x) == (i < 3) && !isnormal(x) == (i < 6));
        assert(isless(x, 0) == (x < 0) && islessequal(x, 0) == (x <= 0) && isunordered(1.0, x) == (i == 0));
        assert(isgreater(x, 0) == (x > 0) && isgreaterequal(x, 0) == (x >= 0));
        assert(islessgreater(x, 0) == (i != 0 && classes[i] != FP_ZERO));
    }
    float tiny = FLT_MIN / 2;
    assert(fpclassify(tiny) == FP_SUBNORMAL && isnormal((double)tiny) && isnormal(2 * tiny));
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// NATIVE

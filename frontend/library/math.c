// The functions of <math.h> that give a result through a pointer.

double modf(double x, double *whole)
{
    *whole = __builtin_trunc(x);
    return __builtin_copysign(__builtin_isinf(x) ? 0.0 : x - *whole, x);
}

float modff(float x, float *whole)
{
    *whole = __builtin_truncf(x);
    return __builtin_copysignf(__builtin_isinf(x) ? 0.0f : x - *whole, x);
}

double frexp(double x, int *exponent)
{
    *exponent = 0;
    if (x == 0 || !__builtin_isfinite(x))
        return x;
    // The counts keep the loops finite for a value that is not known.
    for (int i = 0; i < 1024 && __builtin_fabs(x) >= 1; i++)
        x /= 2, ++*exponent;
    for (int i = 0; i < 1074 && __builtin_fabs(x) < 0.5; i++)
        x *= 2, --*exponent;
    return x;
}

float frexpf(float x, int *exponent) { return frexp(x, exponent); }
void sincos(double x, double *sine, double *cosine) { *sine = __builtin_sin(x), *cosine = __builtin_cos(x); }
void sincosf(float x, float *sine, float *cosine) { *sine = __builtin_sinf(x), *cosine = __builtin_cosf(x); }

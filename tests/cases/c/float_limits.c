// The limits of <float.h> are casts of `long double` constants, and may initialise static objects.
#include <assert.h>
#include <float.h>
#include <stdarg.h>

static const double greatest = DBL_MAX, least = DBL_MIN, lowest = -DBL_MAX, step = DBL_EPSILON;
static struct { float low; double high; } range = { -1.5L, +0.25L };

/* Just above halfway between two doubles. A `long double` rounds it to halfway, and the tie goes down. */
static double rounded_once = 0x1.00000000000008000001p0, rounded_twice = 0x1.00000000000008000001p0L;

static unsigned long bits(double number)
{
    union { double number; unsigned long bits; } both = { number };
    return both.bits;
}

static _Float32 first(int count, ...)
{
    va_list list;
    va_start(list, count);
    _Float32 value = va_arg(list, _Float32);
    va_end(list);
    return value;
}

int main(void)
{
    assert(bits(greatest) == 0x7fefffffffffffff && bits(lowest) == 0xffefffffffffffff);
    assert(bits(least) == 0x0010000000000000 && bits(step) == 0x3cb0000000000000);
    assert(range.low == -1.5 && range.high == 0.25);
    assert(bits(rounded_once) == 0x3ff0000000000001 && bits(rounded_twice) == 0x3ff0000000000000);
    assert(bits(1e400L) == 0x7ff0000000000000 && bits(-1e-400L) == 0x8000000000000000);
    assert(first(1, 2.5f32) == 2.5);
    return 0;
}

// NATIVE
// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1

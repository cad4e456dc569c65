/* What is narrower than int computes as int, even if it is unsigned. */
#include <assert.h>

int main(void)
{
    unsigned char byte = 1;
    unsigned short half = 1;
    unsigned whole = 1;
    struct { unsigned narrow : 31, full : 32; } fields = {1, 1};
    assert(byte > -1 && half > -1 && fields.narrow > -1);
    assert(whole < -1 && fields.full < -1);
    assert((half - 5) / 2 == -2 && ~byte >> 1 == -1 && (long)-half == -1);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds by C17 6.3.1.1
// NATIVE

/* Tests for an overflow by letting it happen, so the compiler removes the test. */
#include <limits.h>
#include <qprover.h>

bool accepted;

int main(void)
{
    int length = coin(0.25) ? INT_MAX - 10 : 500;
    if (length + 100 < length)
        return 1;
    accepted = length > 1000;
    return 0;
}

// RUN: --prop 'Pmax accepted'
// ENCLOSES: 1/4
// SAYS: overflow
// SAYS: signed_overflow.c:10
// WHY: native enumeration with gcc -O2, which removes the test
//
// RUN: --wrapv --prop 'Pmax accepted'
// VALUE: 0
// WHY: with -fwrapv the test works

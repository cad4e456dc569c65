/* Arithmetic is bit-precise. 256 is no multiple of 6, so a random byte modulo 6 favours the low faces, and
 * an `assert` is the label "error". */
#include <assert.h>
#include <qprover.h>

int face;

int main(void)
{
    unsigned char byte = uniform(256);
    signed char as_signed = byte;
    face = byte % 6;
    assert(as_signed % 6 == face);
    return 0;
}

// RUN: --prop 'Pmax=? [ F face == 1 ]' --exact
// VALUE: 43/256
// WHY: the bytes 1, 7, ... 253
//
// RUN: --prop 'Pmax=? [ F "error" ]'
// VALUE: 1/2
// WHY: from 128 on the signed value is 256 less, and 256 % 6 is not 0

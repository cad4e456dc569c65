/* Escape any text into a buffer of any size. A special character takes two bytes, and room is kept for the end. */
#include <assert.h>
#include <qprover.h>

extern int __VERIFIER_nondet_int(void);

#ifndef RESERVED
#define RESERVED 2
#endif

int main(void)
{
    int size = __VERIFIER_nondet_int(), length = __VERIFIER_nondet_int();
    if (size < RESERVED || size > 1000000000)
        return 1;
#if STYLE == 1
    int room = size, read = 0;
again:
    if (read < length && room > RESERVED) {
        room -= 1 + ndet(2);
        read++;
        goto again;
    }
    assert(room > 0 && size - room <= 2 * (long)read);
#elif STYLE == 2
    struct { unsigned in, out; } at = { 0, 0 };
    for (int left = length; left > 0 && at.out + RESERVED < (unsigned)size; left--) {
        if (ndet(2))
            at.out++;
        at.out++, at.in++;
    }
    assert(at.out < (unsigned)size && at.out <= 2 * at.in);
#else
    int written = 0, read = 0;
    while (read < length && written < size - RESERVED) {
        written += ndet(2) ? 2 : 1;
        read++;
    }
    assert(written < size && written <= 2 * (long)read);
#endif
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
// WHY: a turn starts with at least three bytes of room, and takes one or two

// RUN: -D STYLE=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=2 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D RESERVED=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
// WHY: with a size of 2, one special character fills the buffer

/* A decoder follows nested headers by recursion, and its count of them wraps around. */
#include <assert.h>
#include <qprover.h>

extern unsigned __VERIFIER_nondet_uint(void);

static unsigned char nesting(unsigned left) { return left == 0 ? 0 : 1 + nesting(left - 1); }

int main(void)
{
    unsigned headers = __VERIFIER_nondet_uint();
    if (headers <= 300)
        assert(nesting(headers) == headers);
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]' --explain
// ENGINE: game
// VALUE: 1
// SAYS: __VERIFIER_nondet_uint
// WHY: the count is wrong from 256 headers on, which is past `--max-depth`

/* An unsigned comparison does not keep a signed counter from overflowing. */
#include <qprover.h>

int fail;

int main(void)
{
    unsigned n = 2147483640u + 10 * coin(0.5);
    int turns = 0;
    for (int i = 2147483630; i < n; i++)
        turns++;
    fail = turns > 15;
    return 0;
}

// RUN: --prop 'P>=0.4 fail'
// VERDICT: unknown
// SAYS: overflow
// WHY: with the greater bound i overflows, and anything may follow

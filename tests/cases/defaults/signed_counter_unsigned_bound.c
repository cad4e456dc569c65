/* An unsigned comparison does not keep a signed counter from overflowing. */
#include <qprover.h>

int fail;

int main(void)
{
    unsigned n = 2147483640u + 10 * coin(0.5);
    int turns = 0;
    for (int i = 2147483630; i < n; i++)
        turns++;
    fail = turns > 20;
    return 0;
}

// RUN: --prop 'Pmax fail'
// ENCLOSES: 1/2
// WHY: with the greater bound i overflows, and anything may follow

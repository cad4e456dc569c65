/* The sum of the first squares, for any count that passes a test. SAT cannot multiply that far. */
#include <assert.h>

extern int __VERIFIER_nondet_int(void);
extern void __VERIFIER_assume(int);

int main(void)
{
    int count = __VERIFIER_nondet_int();
#if STYLE == 1
    __VERIFIER_assume(count >= -20 && count < 400);
#elif STYLE == 2
    if ((unsigned)count > 399)
        return 1;
#else
    if (count < 1)
        return 1;
    if (count > LAST)
        return 1;
#endif
    long sum = 0, n = count > 0 ? count : 0;
    for (long i = 1; i <= n; i++)
        sum += i * i;
    assert(6 * sum == n * (n + 1) * (2 * n + 1) && n != 400);
    return 0;
}

// RUN: -D LAST=399 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
// WHY: the closed form holds, and 400 is not let through

// RUN: -D STYLE=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=2 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D LAST=400 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1

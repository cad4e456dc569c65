/* A scan from 0 up to a limit of any size never has a negative offset. */
#include <qprover.h>

extern int __VERIFIER_nondet_int(void);

int main(void)
{
    int size = __VERIFIER_nondet_int();
    if (size <= 0)
        return 0;
    int limit = size - 1;
    for (int offset = 0; offset <= limit; offset++)
        if (offset < 0 || offset >= size)
            reach_error();
    if (coin(0.25))
        reach_error();
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/4
// WHY: just the last coin leads to the error: 0 <= offset <= limit < size in the loop

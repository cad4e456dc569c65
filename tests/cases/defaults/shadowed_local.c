/* Two variables of one function are called rc. */
#include <qprover.h>
#include <stdio.h>

int main(void)
{
    int rc = coin(0.25);
    for (int file = 0; file < 2; file++) {
        int rc = coin(0.01);
        if (rc)
            puts("cannot close a file");
    }
    return rc;
}

// RUN: --prop 'P<=0.02 main::rc != 0'
// REFUSED: ambiguous
// WHY: the outer `rc` is not 0 with probability 1/4 and the inner with 1/100, so the name is ambiguous

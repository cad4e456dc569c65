// Every way for a run to stop. Only return and exit are "end", and each sets exit_status.
// Where x is set it is 2, so a bitwise & with a label would give 0.
#include <assert.h>
#include <stdlib.h>

int x;

static void finish(int status)
{
    if (status > 0)
        exit(status);
}

int main(void)
{
    x = 2 * coin(0.6);
    int way = uniform(10);
    assert(way != 0);
    if (way == 1 && ndet(2))
        reach_error();
    if (way >= 2 && way <= 4)
        abort();
    finish(way - 7);
    if (way == 5)
        return 2;
}

// RUN: --prop 'Pmin=? [ F "abort" ]'
// VALUE: 3/10
// WHY: native enumeration
//
// RUN: --prop 'Pmax=? [ F "error" ]'
// VALUE: 1/5
// WHY: native enumeration
//
// RUN: --prop 'Pmax exit_status == 2'
// VALUE: 1/5
// WHY: native enumeration
//
// RUN: --prop 'Pmax exit_status == 0'
// VALUE: 3/10
// WHY: native enumeration
//
// RUN: --prop 'Pmax=? [ F "end" & x ]'
// VALUE: 9/25
// WHY: closed form 3/5 * 6/10; Storm exact

/* What <stdatomic.h> expands to where `cc` is clang. */
#include <qprover.h>

static _Atomic int references;

bool last;

int main(void)
{
    __c11_atomic_store(&references, 1 + uniform(4), __ATOMIC_SEQ_CST);
    __c11_atomic_fetch_sub(&references, 1, __ATOMIC_SEQ_CST);
    last = __c11_atomic_load(&references, __ATOMIC_SEQ_CST) == 0;
    return 0;
}

// RUN: --prop 'Pmax last'
// VALUE: 1/4
// WHY: the count was 1; each of the 4 draws run natively, built with clang 14

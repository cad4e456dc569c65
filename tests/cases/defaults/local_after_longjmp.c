/* A compiler may keep a small struct in registers, which longjmp restores. */
#include <setjmp.h>

static jmp_buf start;

int main(void)
{
    struct { int tries; } state = {1};
    if (setjmp(start))
        return state.tries != 2;
    state.tries = 2;
    longjmp(start, 1);
}

// RUN: --prop 'P<=0.5 exit_status != 0'
// VERDICT: unknown
// SAYS: longjmp
// WHY: the member is indeterminate after the jump

/* A handler that jumps away leaves its signal blocked, unless sigsetjmp saved the mask. */
#include <assert.h>
#include <setjmp.h>
#include <signal.h>

static sigjmp_buf timeout;
static int timeouts;

static void expire(int number) { siglongjmp(timeout, 1); }

static void try_twice(int save_mask)
{
    for (volatile int try = 0; try < 2; try++) {
        if (sigsetjmp(timeout, save_mask))
            timeouts++;
        else
            raise(SIGALRM);
    }
}

int main(void)
{
    signal(SIGALRM, expire);
    try_twice(1);
    assert(timeouts == 2);
    try_twice(0);
    assert(timeouts == 3);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE

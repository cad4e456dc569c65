/* Has a variable called exit_status, which the fatal path does not set. */
#include <err.h>
#include <qprover.h>

static int exit_status;

int main(void)
{
    if (coin(0.25))
        errx(1, "cannot reach the server");
    if (coin(0.01))
        exit_status = 1;
    return exit_status;
}

// RUN: --prop 'P<=0.02 exit_status != 0'
// SAYS: own_exit_status.c:5
// WHY: the process fails with probability 103/400, and its variable is set with 3/400. The name could mean either

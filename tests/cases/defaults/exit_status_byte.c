/* Returns -1 if the host is not found. */
#include <qprover.h>

int main(void)
{
    if (coin(0.25))
        return -1;
    return coin(0.01);
}

// RUN: --prop 'P<=0.02 exit_status > 0'
// ENCLOSES: 103/400
// WHY: gcc: `return -1` gives the status 255, so 1/4 + 3/4 * 1/100

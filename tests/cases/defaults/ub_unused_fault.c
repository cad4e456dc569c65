/* Prints the mean round-trip time, and forgets that every probe may be lost. */
#include <qprover.h>
#include <stdio.h>

int main(void)
{
    int replies = 0, total_ms = 0;
    for (int probe = 0; probe < 2; probe++) {
        if (!coin(0.5)) {
            replies++;
            total_ms += 40;
        }
    }
    printf("mean %d ms\n", total_ms / replies);
    return 0;
}

// RUN: --prop 'Pmin exit_status == 0'
// ENCLOSES: 3/4
// SAYS: undefined
// SAYS: ub_unused_fault.c:14
// WHY: gcc -O0: both probes are lost with probability 1/4, and the process then dies of SIGFPE

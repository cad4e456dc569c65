/* The error path frees the packet, and so does the caller. */
#include <qprover.h>
#include <stdlib.h>

static int send_packet(char *packet)
{
    if (coin(0.25)) {
        free(packet);
        return -1;
    }
    return 0;
}

int main(void)
{
    char *packet = malloc(64);
    int result = send_packet(packet);
    free(packet);
    return result != 0;
}

// RUN: --prop 'Pmax=? [ F "ub" || "abort" ]'
// ENCLOSES: 1/4
// WHY: glibc aborts at the second free, in the run whose send fails

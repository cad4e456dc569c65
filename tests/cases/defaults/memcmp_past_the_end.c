/* A prefix is matched in a packet that is too short for it. */
#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *packet = malloc(2);
    packet[0] = 'a';
    packet[1] = 'b';
    return memcmp(packet, "HTTP/1.1", 8) == 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// VALUE: 1
// WHY: memcmp may read all eight bytes

/* witness.c was saved from this file, for `P<=0 exit_status == 1`. It names these lines, so edit neither. */
#include <stdio.h>

int receive(unsigned char *packet);

int main(void)
{
    unsigned char packet[4];
    unsigned id = nondet_uint();
    int channel = ndet(3);
    if (id != 0x1234 || channel != 2 || coin(0.1) || uniform(4) != 3)
        return 0;
    if (receive(packet) != 4 || packet[1] != 9)
        return 0;
    printf("id %u on channel %d: type %d\n", id, channel, packet[1]);
    return 1;
}

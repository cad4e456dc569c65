// The damage comes between computing a checksum of wide data and verifying it.
#include <stdint.h>

bool fail = true;

static uint16_t checksum(const uint16_t *words, int count)
{
    uint32_t sum = 0;
    while (count--)
        sum += *words++;
    sum = (sum >> 16) + (sum & 0xffff);
    return ~(sum + (sum >> 16));
}

int main(void)
{
    uint16_t data[32], packet[32];
    for (int i = 0; i < 32; i++)
        data[i] = __VERIFIER_nondet_ushort();
    for (int try = 0; try < 3 && fail; try++) {
        for (int i = 0; i < 32; i++)
            packet[i] = data[i];
        packet[0] = try;
        packet[1] = 0;
        packet[1] = checksum(packet, 32);
        if (coin(0.1))
            packet[15] ^= 4;
        fail = checksum(packet, 32) != 0;
    }
    return 0;
}

// RUN: --prop 'Pmin fail'
// ENGINE: game
// VALUE: 0.001
// WHY: the checksum reveals every flipped bit, and all three tries must be damaged

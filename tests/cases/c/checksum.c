/* The Internet checksum, over unsigned short * with an odd byte left over. Two bit flips can cancel. */
static unsigned char packet[8] __attribute__((aligned(2))) = {0xf8, 0xff, 0, 0, 0x81, 0xfe, 0x80};
int flips, accepted;

static unsigned short checksum(const void *data, int length)
{
    const unsigned short *w = data;
    unsigned sum = 0;
    for (; length > 1; length -= 2)
        sum += *w++;
    if (length)
        sum += *(const unsigned char *)w;
    sum = (sum >> 16) + (sum & 0xffff);
    sum += sum >> 16;
    return ~sum;
}

int main(void)
{
    ((unsigned short *)packet)[1] = checksum(packet, 7);
    if (coin(0.3)) {
        packet[4] ^= 1;
        flips++;
    }
    if (coin(0.2)) {
        packet[uniform(4) * 2] ^= 1;
        flips++;
    }
    accepted = checksum(packet, 7) == 0;
    return 0;
}

// RUN: --prop 'Pmax accepted && flips > 0'
// VALUE: 9/200
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmin accepted'
// VALUE: 121/200
// WHY: exact: compiled by gcc and run down every choice

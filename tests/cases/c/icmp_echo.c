/* A char buffer is cast to the system's struct icmp: replies are matched by type, id and sequence. */
#include <sys/types.h>
#include <netinet/in.h>
#include <netinet/ip.h>
#include <netinet/ip_icmp.h>

#define IDENT 0x4242
static char packet[32] __attribute__((aligned(4)));
int received;

static void network(void)
{
    packet[0] = coin(0.1) ? ICMP_UNREACH : ICMP_ECHOREPLY;
    if (coin(0.2))
        packet[ndet(2) ? 2 : 6] ^= 1; /* the checksum, which is not checked, or the sequence */
}

int main(void)
{
    struct icmp *icp = (struct icmp *)packet;
    for (int seq = 0; seq < 2; seq++) {
        icp->icmp_type = ICMP_ECHO;
        icp->icmp_code = 0;
        icp->icmp_id = IDENT;
        icp->icmp_seq = seq;
        network();
        if (icp->icmp_type == ICMP_ECHOREPLY && icp->icmp_id == IDENT && icp->icmp_seq == seq)
            received++;
    }
    return 0;
}

// RUN: --prop 'Pmin received == 2'
// VALUE: 324/625
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmax received == 2'
// VALUE: 81/100
// WHY: exact: compiled by gcc and run down every choice

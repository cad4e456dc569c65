/* The system's struct iphdr over raw bytes: its ihl bit-field says where the UDP header starts. */
#include <arpa/inet.h>
#include <netinet/ip.h>
#include <netinet/udp.h>

static _Alignas(4) unsigned char frame[32];
int accepted;

int main(void)
{
    int options = coin(0.3) ? 4 : 0;
    frame[0] = (coin(0.1) ? 0x60 : 0x40) | (5 + options / 4);
    frame[8] = uniform(3);
    frame[9] = IPPROTO_UDP;
    frame[20 + options + 3] = coin(options ? 0.5 : 0.8) ? 53 : 67;

    const struct iphdr *ip = (const struct iphdr *)frame;
    if (ip->version != 4 || ip->ttl == 0 || ip->protocol != IPPROTO_UDP)
        return 1;
    const struct udphdr *udp = (const struct udphdr *)(frame + ip->ihl * 4);
    accepted = ntohs(udp->dest) == 53;
    return 0;
}

// RUN: --prop 'Pmax accepted'
// VALUE: 213/500
// WHY: exact: compiled by gcc and run down every choice

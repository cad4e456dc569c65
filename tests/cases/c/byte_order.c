/* htons, ntohs, htonl and ntohl really swap: the adversary's port and a random host number go on the wire. */
#include <arpa/inet.h>
#include <netinet/in.h>

struct sockaddr_in peer;
int match;

int main(void)
{
    peer.sin_port = htons(ndet(2) ? 0x0035 : 0x3500);
    peer.sin_addr.s_addr = htonl(0xc0a80000u + 100 * uniform(5));
    const unsigned char *octet = (const unsigned char *)&peer.sin_addr;
    if (ntohs(peer.sin_port) == 53)
        match = octet[0] == 192 && octet[2] == 1;
    else
        match = (ntohl(peer.sin_addr.s_addr) & 0xff) >= 44 && coin(0.9);
    return 0;
}

// RUN: --prop 'Pmax match'
// VALUE: 18/25
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmin match'
// VALUE: 2/5
// WHY: exact: compiled by gcc and run down every choice

/* A request and its reply are each lost one time in ten. A third of the replies that arrive are late. */
#define QPROVER_NET_LOSS 0.1
#define QPROVER_NET_RTT_MS (coin(1.0 / 3) ? 150 : 50)
#include <qprover_net.h>

#ifndef TYPE
#define TYPE SOCK_DGRAM
#endif
#ifndef TRIES
#define TRIES 2
#endif
#ifndef WAIT
#define WAIT 100
#endif

void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to) { qprover_net_reply(data, size); }

int main(void)
{
    struct sockaddr_in server = {AF_INET, htons(7), {htonl(0xc0000201)}};
    struct pollfd reply = {socket(AF_INET, TYPE, 0), POLLIN};
    for (int tries = 0; !TRIES || tries < TRIES; tries++) {
        sendto(reply.fd, "?", 1, 0, (struct sockaddr *)&server, sizeof server);
        if (poll(&reply, 1, WAIT))
            return 0;
    }
    return 1;
}

// RUN: --prop 'Pmax exit_status == 1'
// VALUE: 874/10000
// WHY: the first reply never comes, and the second is lost or late: 0.19 * (0.19 + 0.27)
//
// RUN: --prop 'Pmax=? [ F{"ms"}<=50 "end" ]'
// VALUE: 54/100
//
// RUN: -DTRIES=0 -DWAIT=200 --prop 'R{"ms"}max'
// VALUE: 10550/81
// WHY: 19/81 tries time out, at 200 each, and the last takes 250/3
//
// RUN: -DWAIT=-1 --prop 'Pmax=? [ F "end" ]'
// VALUE: 81/100
// WHY: with no time-out, a program whose reply is lost waits for ever
//
// RUN: -DTYPE=SOCK_STREAM --prop 'Pmax exit_status == 1'
// ENCLOSES: 0
// SAYS: a socket that is not for IP datagrams

/* The world that nettime.c runs in: a channel that loses one datagram in ten, and a time server. */
#ifndef LOSS
#define LOSS 0.1
#endif

#define QPROVER_NET_LOSS LOSS
#define QPROVER_NET_RTT_MS 40
#include <qprover_net.h>

void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to)
{
    unsigned seconds = nondet_uint();
    (void)data, (void)size, (void)to;
    qprover_net_reply(&seconds, sizeof seconds);
}

/* The model's side of the echo servers. */
#define QPROVER_NET_LOSS 0
#include <qprover_net.h>

void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to)
{
    (void)to;
    qprover_net_reply(data, size);
}

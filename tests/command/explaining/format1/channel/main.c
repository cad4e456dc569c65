#define QPROVER_NET_LOSS 0.1
#define QPROVER_NET_RTT_MS (coin(0.2) ? 900 : 40)
#include <qprover_net.h>

void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to) { qprover_net_reply(data, size); }

int main(void)
{
    struct sockaddr_in server = {AF_INET, htons(7), {htonl(0xc0000201)}};
    struct pollfd reply = {socket(AF_INET, SOCK_DGRAM, 0), POLLIN};
    char byte;
    if (read(STDIN_FILENO, &byte, 1) != 1 || byte != 'x')
        return 0;
    sendto(reply.fd, &byte, 1, 0, (struct sockaddr *)&server, sizeof server);
    return !poll(&reply, 1, 100) && poll(&reply, 1, 1000) ? 7 : 0;
}

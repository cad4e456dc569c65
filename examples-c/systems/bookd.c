/* bookd: sell seats. A client sends the number of its order, and gets the number of its seat.
 *
 * With REMEMBER, an order that comes again gets the seat that it already has. */
#include <err.h>
#include <netinet/in.h>
#include <stdint.h>
#include <sys/socket.h>
#include <unistd.h>

static uint32_t sold, last_order;

static void serve(int client)
{
    uint32_t order, seat;

    if (recv(client, &order, sizeof order, MSG_WAITALL) != sizeof order)
        return;
    if (!REMEMBER || order != last_order)
        sold++;
    last_order = order;
    seat = htonl(sold);
    send(client, &seat, sizeof seat, MSG_NOSIGNAL);
}

int main(void)
{
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_port = htons(7000)};
    int listener = socket(AF_INET, SOCK_STREAM, 0);

    if (listener < 0 || bind(listener, (struct sockaddr *)&local, sizeof local) < 0 || listen(listener, 8) < 0)
        err(1, "listen");
    for (;;) {
        int client = accept(listener, NULL, NULL);

        if (client >= 0) {
            serve(client);
            close(client);
        }
    }
}

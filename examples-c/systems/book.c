/* book HOST: book one seat, and try once more if no answer comes. */
#include <err.h>
#include <netdb.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

static bool ask(const struct addrinfo *server, uint32_t order, uint32_t *seat)
{
    int fd = socket(server->ai_family, server->ai_socktype, 0);
    bool is_answered = connect(fd, server->ai_addr, server->ai_addrlen) == 0 &&
                       send(fd, &order, sizeof order, MSG_NOSIGNAL) == sizeof order &&
                       recv(fd, seat, sizeof *seat, MSG_WAITALL) == sizeof *seat;

    close(fd);
    return is_answered;
}

int main(int argc, char **argv)
{
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *server;
    uint32_t seat;

    if (argc != 2 || getaddrinfo(argv[1], "7000", &hints, &server) != 0)
        errx(2, "usage: book host");
    for (int try = 0; try < 2; try++) {
        if (ask(server, htonl(getpid()), &seat)) {
            printf("seat %u\n", ntohl(seat));
            return 0;
        }
    }
    errx(1, "no answer");
}

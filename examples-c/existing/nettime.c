/* Asks a server for the time (RFC 868, over UDP), and waits twice as long after each try that fails.
 *
 * This is an ordinary program that knows nothing of qprover. network.c is all that is added to verify it. */
#include <arpa/inet.h>
#include <err.h>
#include <getopt.h>
#include <netdb.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define SECONDS_FROM_1900_TO_1970 2208988800u

static _Noreturn void usage(void) { errx(2, "usage: nettime [--tries N] [--wait MILLISECONDS] HOST"); }

static int number(const char *text, long most)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > most)
        errx(2, "'%s' is not a number from 1 to %ld", text, most);
    return value;
}

static int connect_to(const char *host)
{
    struct addrinfo hints = {.ai_socktype = SOCK_DGRAM}, *server;
    int error = getaddrinfo(host, "37", &hints, &server);
    if (error)
        errx(2, "%s: %s", host, gai_strerror(error));
    int fd = socket(server->ai_family, server->ai_socktype, server->ai_protocol);
    if (fd < 0 || connect(fd, server->ai_addr, server->ai_addrlen) < 0)
        err(2, "%s", host);
    freeaddrinfo(server);
    return fd;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"tries", required_argument, NULL, 't'},
        {"wait", required_argument, NULL, 'w'},
        {0},
    };
    int tries = 3, wait_ms = 100;
    for (int option; (option = getopt_long(argc, argv, "t:w:", options, NULL)) != -1;) {
        if (option == 't')
            tries = number(optarg, 16);
        else if (option == 'w')
            wait_ms = number(optarg, 10000);
        else
            usage();
    }
    if (optind != argc - 1)
        usage();

    struct pollfd server = {.fd = connect_to(argv[optind]), .events = POLLIN};
    for (; tries > 0; tries--, wait_ms *= 2) {
        uint32_t seconds;
        if (send(server.fd, "", 0, 0) < 0)
            err(2, "send");
        if (poll(&server, 1, wait_ms) == 1 && recv(server.fd, &seconds, sizeof seconds, 0) == sizeof seconds) {
            printf("%u\n", ntohl(seconds) - SECONDS_FROM_1900_TO_1970);
            return 0;
        }
    }
    errx(1, "no answer from %s", argv[optind]);
}

#include "common.h"

static int heard;

int server(void)
{
    for (int fd = bound(SOCK_DGRAM, 7);;) {
        char byte;
        struct sockaddr_in from;
        socklen_t size = sizeof from;
        recvfrom(fd, &byte, 1, 0, (struct sockaddr *)&from, &size);
        sendto(fd, &byte, 1, 0, (struct sockaddr *)&from, size);
    }
}

/* It reads the clock just once, and then tries for ever. */
int persistent(void)
{
    int fd = connected(SOCK_DGRAM, "192.0.2.1", 7 + ms());
    for (unsigned tries = 0;; tries++) {
        int timeout = 100 << (tries < 2 ? tries : 2);
        if (send(fd, "?", 1, 0) == 1 && events(fd, timeout))
            return 0;
    }
}

/* No list holds the times at which it may start. */
int latecomer(void)
{
    int fd = connected(SOCK_DGRAM, "192.0.2.1", 7);
    usleep(rand());
    return send(fd, "?", 1, 0) != 1 || !events(fd, 100);
}

/* The answers to two requests, as the digits of a number. */
int pair(void)
{
    int fd = connected(SOCK_DGRAM, "192.0.2.1", 7);
    send(fd, "\1", 1, 0);
    send(fd, "\2", 1, 0);
    for (char byte; events(fd, 100) && recv(fd, &byte, 1, 0) == 1;)
        heard = 10 * heard + byte;
    return 0;
}

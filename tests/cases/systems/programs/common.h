/* What the programs of these systems share. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#define FAILS(call, error) assert((errno = 0, (call)) == -1 && errno == (error))

static inline struct sockaddr *at(const char *address, int port)
{
    static struct sockaddr_in place;
    place = (struct sockaddr_in){AF_INET, htons(port), {inet_addr(address)}};
    return (struct sockaddr *)&place;
}

static inline int bound(int type, int port)
{
    int fd = socket(AF_INET, type, 0);
    assert(bind(fd, at("0.0.0.0", port), sizeof(struct sockaddr_in)) == 0);
    assert(type != SOCK_STREAM || listen(fd, 1) == 0);
    return fd;
}

/* -1 if it fails. */
static inline int connected(int type, const char *address, int port)
{
    int fd = socket(AF_INET, type, 0);
    return connect(fd, at(address, port), sizeof(struct sockaddr_in)) ? -1 : fd;
}

static inline int own_port(int fd)
{
    struct sockaddr_in place;
    socklen_t size = sizeof place;
    assert(getsockname(fd, (struct sockaddr *)&place, &size) == 0);
    return ntohs(place.sin_port);
}

/* Since the start. */
static inline long ms(void)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return (now.tv_sec - 1000000000) * 1000 + now.tv_usec / 1000;
}

static inline int events(int fd, int timeout)
{
    struct pollfd watched = {fd, POLLIN | POLLOUT * !timeout | POLLRDHUP};
    poll(&watched, 1, timeout);
    return watched.revents;
}

/* Seeded sequences of calls on stream sockets over loopback, none of which blocks. It prints what each returns.
 *
 *     streams FIRST END
 *
 * It connects just to ports that it has bound itself on 127.0.0.1. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { SLOTS = 4, CALLS = 60 };

static unsigned state;
static int slots[SLOTS], listener, closed;
/* Connections that wait to be accepted. Linux has a limit on those. */
static int waiting;
/* The model gives up on a `connect` after `shutdown`, and on a second one that finds the stream ended. */
static bool may_dial[SLOTS];

static unsigned draw(unsigned count)
{
    state = state * 1103515245 + 12345;
    return (state >> 16) % count;
}

static long show(const char *call, int slot, long result)
{
    printf("%s(%d) = %ld\n", call, slot, result < 0 ? -(long)errno : result);
    return result;
}

static int bound(void)
{
    struct sockaddr_in any_port = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (bind(fd, (struct sockaddr *)&any_port, sizeof any_port))
        exit(1);
    return fd;
}

static void dial(int slot, int target)
{
    struct sockaddr_in address;
    socklen_t size = sizeof address;
    getsockname(target, (struct sockaddr *)&address, &size);
    if (!show("connect", slot, connect(slots[slot], (struct sockaddr *)&address, size)) || errno != EINPROGRESS)
        return;
    waiting += target == listener;
    if ((may_dial[slot] = draw(2)))
        show("connect", slot, connect(slots[slot], (struct sockaddr *)&address, size));
}

static void call(int slot)
{
    struct pollfd watched = {slots[slot], POLLIN | POLLOUT | POLLRDHUP};
    struct sockaddr_in address;
    char bytes[8] = "abcdefg";
    int fd = slots[slot], number = 0;
    socklen_t size = sizeof number;
    may_dial[slot] |= fd < 0;
    if (fd < 0 && waiting) {
        slots[slot] = accept4(listener, NULL, NULL, SOCK_NONBLOCK);
        waiting -= show("accept", slot, slots[slot] < 0 ? -1 : 0) == 0;
        return;
    }
    if (fd < 0) {
        slots[slot] = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
        if (draw(8))
            dial(slot, draw(6) ? listener : closed);
        return;
    }
    switch (draw(14)) {
    case 0: case 1: case 2:
        /* Linux would hold a small segment back until the last is acknowledged. */
        number = 1;
        setsockopt(fd, IPPROTO_TCP, 1, &number, size);
        show("send", slot, send(fd, bytes, draw(8), MSG_NOSIGNAL));
        break;
    case 3: case 4: case 5:
        size = 1 + draw(7);
        if (show("recv", slot, recv(fd, bytes, size, draw(4) ? 0 : MSG_PEEK)) > 0)
            printf("%.7s\n", bytes);
        break;
    case 6: case 7:
        poll(&watched, 1, 0);
        show("poll", slot, watched.revents);
        break;
    case 8:
        show("shutdown", slot, shutdown(fd, SHUT_WR));
        may_dial[slot] = false;
        break;
    case 9:
        show("close", slot, close(fd));
        slots[slot] = -1;
        break;
    case 10:
        getsockopt(fd, SOL_SOCKET, SO_ERROR, &number, &size);
        show("error", slot, number);
        break;
    case 11:
        size = sizeof address;
        show("getpeername", slot, getpeername(fd, (struct sockaddr *)&address, &size));
        break;
    case 12:
        ioctl(fd, FIONREAD, &number);
        show("unread", slot, number);
        break;
    default:
        if (may_dial[slot])
            dial(slot, listener);
    }
}

int main(int argc, char **argv)
{
    for (int seed = atoi(argv[1]); argc == 3 && seed < atoi(argv[2]); seed++) {
        printf("seed %d\n", seed);
        state = seed * 2654435761u;
        listener = bound();
        closed = bound();
        listen(listener, CALLS);
        waiting = 0;
        for (int slot = 0; slot < SLOTS; slot++)
            slots[slot] = -1;
        for (int i = 0; i < CALLS; i++)
            call(draw(SLOTS));
        for (int slot = 0; slot < SLOTS; slot++)
            close(slots[slot]);
        close(listener);
        close(closed);
    }
    return 0;
}

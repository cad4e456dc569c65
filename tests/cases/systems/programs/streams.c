#include "common.h"

static long when;
static int error, total;

/* ---- Connecting ---- */

int dial(void)
{
    int fd = connected(SOCK_STREAM, TARGET, 80);
    error = errno;
    when = ms();
    return fd < 0;
}

/* ---- Each segment of a write has its own fate, and none is delivered early ---- */

int sink(void)
{
    char bytes[4000];
    int fd = accept(bound(SOCK_STREAM, 80), NULL, NULL);
    for (ssize_t size; (size = read(fd, bytes, sizeof bytes)) > 0; total += size)
        assert(bytes[0] == total / 1460);
    when = ms();
    return 0;
}

int source(void)
{
    static char bytes[1461] = {[1460] = 1};
    FILE *stream = fdopen(connected(SOCK_STREAM, "192.0.2.1", 80), "w");
    fwrite(bytes, 1, 1000, stream);
    fwrite(bytes + 1000, 1, 461, stream);
    return 0;
}

/* ---- Closing with data unread ---- */

int hasty(void)
{
    int fd = accept(bound(SOCK_STREAM, 80), NULL, NULL);
    assert(events(fd, -1) == POLLIN && write(fd, "bye", 3) == 3);
    return close(fd);
}

int talker(void)
{
    char bytes[8];
    int fd = connected(SOCK_STREAM, "192.0.2.1", 80);
    assert(write(fd, "hello", 5) == 5 && sleep(1) == 0 && read(fd, bytes, sizeof bytes) == 3);
    FAILS(read(fd, bytes, sizeof bytes), ECONNRESET);
    assert(read(fd, bytes, sizeof bytes) == 0);
    FAILS(send(fd, "x", 1, MSG_NOSIGNAL), EPIPE);
    return write(fd, "x", 1);
}

/* The descriptors of qprover_net.h: their numbers, their copies, pipes, and files beside them. */
#define _GNU_SOURCE
#define QPROVER_NET_LOSS 0
#include <assert.h>
#include <qprover_net.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/uio.h>

void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to) { qprover_net_reply(data, size); }

static char in[16];
static int broken;

static void count(int number) { broken++; }

static void copies(void)
{
    struct sockaddr_in echo = {AF_INET, htons(7), {htonl(0xc0000201)}};
    int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    assert(fd == 3 && dup(fd) == 4 && fcntl(fd, F_DUPFD, 9) == 9 && dup3(fd, 0, O_CLOEXEC) == 0);
    assert(fcntl(3, F_GETFD) == FD_CLOEXEC && fcntl(4, F_GETFD) == 0 && fcntl(0, F_GETFD) == FD_CLOEXEC);
    assert(close(3) == 0 && close(3) == -1 && errno == EBADF && write(3, "", 1) == -1 && errno == EBADF);
    assert(connect(4, (struct sockaddr *)&echo, sizeof echo) == 0 && fcntl(9, F_SETFL, O_NONBLOCK) == 0);
    assert(dprintf(9, "get %d", 42) == 6 && read(0, in, 16) == 6 && !memcmp(in, "get 42", 6));
    assert(read(4, in, 16) == -1 && errno == EAGAIN);
    closefrom(4);
    assert(send(9, "", 1, 0) == -1 && errno == EBADF && send(1, "", 1, 0) == -1 && errno == ENOTSOCK);
    assert(close(0) == 0 && eventfd(2, 0) == 0);
}

static void pipes(void)
{
    int ends[2];
    struct iovec out[] = {{"ab", 2}, {NULL, 0}, {"cde", 3}}, parts[] = {{in + 3, 1}, {in, 3}};
    assert(pipe(ends) == 0 && ends[0] == 3 && ends[1] == 4 && read(4, in, 1) == -1 && errno == EBADF);
    assert(writev(4, out, 3) == 5 && write(4, "f", 1) == 1 && readv(3, parts, 2) == 4 && !memcmp(in, "bcda", 4));
    struct pollfd end = {3, POLLIN};
    assert(close(4) == 0 && poll(&end, 1, -1) == 1 && end.revents == (POLLIN | POLLHUP));
    assert(read(3, in, 16) == 2 && read(3, in, 16) == 0 && close(3) == 0);

    signal(SIGPIPE, count);
    assert(pipe2(ends, O_NONBLOCK) == 0 && read(3, in, 1) == -1 && errno == EAGAIN);
    assert(close(3) == 0 && write(4, "x", 1) == -1 && errno == EPIPE && broken == 1 && close(4) == 0);
}

static void files(void)
{
    int file = open("/dev/null", O_RDONLY);
    assert(file == -1 || file == 3);
    assert(socket(AF_INET, SOCK_DGRAM, 0) == (file < 0 ? 3 : 4));
    assert(read(file, in, 4) <= 4 && write(file, "x", 1) == -1 && errno == EBADF);
    assert(write(dup(STDERR_FILENO), "\n", 1) == 1);
}

int main(void)
{
    closefrom(3);
    copies();
    pipes();
    files();
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
//
// RUN: --prop 'Pmax=? [ F "ub" ]'
// VALUE: 0
// NATIVE

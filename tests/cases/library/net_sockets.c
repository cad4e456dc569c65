/* The socket calls of qprover_net.h, on a channel that loses nothing. The peer sends each datagram back twice. */
#define _GNU_SOURCE
#define QPROVER_NET_LOSS 0
#define QPROVER_NET_RTT_MS rtt
static int rtt;
#include <assert.h>
#include <qprover_net.h>

void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to)
{
    assert(((const struct sockaddr_in *)to)->sin_port == htons(7));
    qprover_net_reply(data, size);
    qprover_net_reply(data, size);
}

ssize_t qprover_file_read(int fd, void *buffer, size_t size) { return 3; }

static struct sockaddr_in echo, from;
static socklen_t room = sizeof from;
static char in[8];

static void datagrams(int fd)
{
    assert(send(fd, "a", 1, 0) == -1 && errno == EDESTADDRREQ);
    assert(recv(fd, in, 8, MSG_DONTWAIT) == -1 && errno == EAGAIN);
    assert(sendto(fd, "hello", 5, 0, (struct sockaddr *)&echo, sizeof echo) == 5);
    assert(recv(fd, in, 2, MSG_PEEK | MSG_TRUNC) == 5 && recv(fd, in, 2, 0) == 2 && !strcmp(in, "he"));
    assert(recvfrom(fd, in, 8, 0, (struct sockaddr *)&from, &room) == 5 && !memcmp(&from, &echo, sizeof echo));

    struct iovec out[] = {{"ab", 2}, {"cde", 3}}, parts[] = {{in + 3, 1}, {in, 3}};
    struct msghdr message = {.msg_iov = out, .msg_iovlen = 2};
    int waiting;
    assert(connect(fd, (struct sockaddr *)&echo, sizeof echo) == 0 && sendmsg(fd, &message, 0) == 5);
    message.msg_iov = parts;
    assert(recvmsg(fd, &message, 0) == 4 && message.msg_flags == MSG_TRUNC && !memcmp(in, "bcda", 4));
    assert(ioctl(fd, FIONREAD, &waiting) == 0 && waiting == 5 && read(fd, in, 8) == 5);
    assert(getpeername(fd, (struct sockaddr *)&from, &room) == 0 && from.sin_port == htons(7));
    assert(getsockname(fd, (struct sockaddr *)&from, &room) == 0 && from.sin_family == AF_INET && from.sin_port);
}

static void waiting(int fd, int idle)
{
    /* The later request is answered first. */
    rtt = 30, write(fd, "slow", 4);
    rtt = 10, write(fd, "ok", 2);
    struct pollfd fds[] = {{idle, POLLIN}, {-1, POLLIN}, {fd, POLLIN}};
    assert(poll(fds, 3, 9) == 0 && poll(fds, 3, -1) == 1 && !fds[0].revents && fds[2].revents == POLLIN);
    assert(read(fd, in, 8) == 2 && read(fd, in, 8) == 2);

    fd_set set;
    struct timeval left = {1, 0};
    FD_ZERO(&set);
    FD_SET(fd, &set);
    FD_SET(idle, &set);
    assert(select(idle + 1, &set, NULL, NULL, &left) == 1 && FD_ISSET(fd, &set) && !FD_ISSET(idle, &set));
    assert(left.tv_usec == 980000 && read(fd, in, 8) == 4);

    setsockopt(idle, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 70000}, sizeof(struct timeval));
    assert(read(idle, in, 8) == -1 && errno == EAGAIN);
    fcntl(idle, F_SETFL, fcntl(idle, F_GETFL) | O_NONBLOCK);
    assert(read(idle, in, 8) == -1 && errno == EAGAIN);
}

int main(void)
{
    int fd = socket(AF_INET, SOCK_DGRAM, 0), idle = socket(AF_INET6, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    echo = (struct sockaddr_in){AF_INET, htons(7), {htonl(0xc0000201)}};
    datagrams(fd);
    waiting(fd, idle);
    assert(read(STDIN_FILENO, in, 8) == 3 && write(STDERR_FILENO, "\n", 1) == 1);
    assert(close(fd) == 0 && send(fd, "a", 1, 0) == -1 && errno == EBADF);
    assert(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0) == fd && recv(fd, in, 8, 0) == -1);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
//
// RUN: --prop 'Pmax=? [ F "ub" ]'
// VALUE: 0
//
// RUN: --prop 'R{"ms"}max'
// VALUE: 100
// WHY: 30 for the slow reply, and 70 for the time-out
// NATIVE

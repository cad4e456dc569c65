/* Datagram sockets over a lossy channel, and a clock, in place of the system's.
 *
 * Include this in one file of the program, which states the loss rate and defines the peer:
 *
 *     #define QPROVER_NET_LOSS 0.1
 *     #include <qprover_net.h>
 *
 *     void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to)
 *     {
 *         qprover_net_reply(data, size);
 *     }
 *
 * Time passes while the program waits or sleeps, and at no other time. It earns the reward "ms".
 * The file also compiles natively on Linux, where it opens no real socket and never really waits.
 * Names that start with `qprover__` are private. */
#ifndef QPROVER_NET_H
#define QPROVER_NET_H

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "qprover.h"

/* The probability that a datagram is lost, in either direction. It is evaluated for each datagram. */
#ifndef QPROVER_NET_LOSS
#error "define QPROVER_NET_LOSS, the probability that a datagram is lost, before including qprover_net.h"
#endif

/* The whole milliseconds from a request to its reply. It is evaluated for each reply that is not lost. */
#ifndef QPROVER_NET_RTT_MS
#define QPROVER_NET_RTT_MS 0
#endif

/* You define this. It is called with each datagram that the program sends and the channel delivers. */
void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to);

/* The peer calls this, any number of times, to send a datagram back from the address `to`. */
void qprover_net_reply(const void *data, size_t size);

/* You may define these, which are `read` and `write` for what is not a socket. If you do not, they are
 * the adversary's, and natively the system's. Writing to stdout or stderr always succeeds. */
ssize_t qprover_file_read(int fd, void *buffer, size_t size);
ssize_t qprover_file_write(int fd, const void *data, size_t size);

#ifdef __QPROVER__

void __qprover_give_up(const char *what);
#define qprover__unmodelled(what) __qprover_give_up(what)
#define qprover__hang() for (;;)
#define qprover__file(call, fd, bytes, size) qprover_file_##call(fd, bytes, size)
/* A system call on what is not a socket: its result here, and what it is natively. */
#define qprover__system(result, ...) (result)

#else

#include <stdio.h>
#include <sys/syscall.h>
#pragma weak qprover_file_read
#pragma weak qprover_file_write
#define qprover__unmodelled(what) (fputs("qprover_net.h: " what " is not modelled\n", stderr), abort())
#define qprover__hang() (fputs("qprover_net.h: the program waits for ever\n", stderr), abort())
#define qprover__file(call, fd, bytes, size) \
    (qprover_file_##call ? qprover_file_##call(fd, bytes, size) : syscall(SYS_##call, fd, bytes, size))
#define qprover__system(result, ...) syscall(__VA_ARGS__)

#endif

/* Sockets are numbered from FIRST, above the files that a program opens and below FD_SETSIZE. */
enum { qprover__FIRST = 512, qprover__SOCKETS = 8, qprover__FOREVER = -1, qprover__LARGEST = 65535 };

union qprover__address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/* Every time here is in microseconds from now, so that states which differ in the date alone are one
 * state unless the program reads the clock. */
struct qprover__datagram {
    struct qprover__datagram *next;
    long due;
    union qprover__address from;
    size_t size;
    char data[];
};

static struct qprover__socket {
    /* 0 if the socket is closed. */
    int family;
    bool nonblocking;
    /* SO_RCVTIMEO, or 0. */
    long timeout;
    /* The family of each is 0 until `bind` or `connect`. */
    union qprover__address local, remote;
    /* In the order of arrival. */
    struct qprover__datagram *queue;
} qprover__sockets[qprover__SOCKETS];

static long qprover__elapsed;
/* When SIGALRM is due, or 0, and the interval at which it repeats. */
static long qprover__alarm, qprover__period;
/* The request that the peer is answering. */
static struct qprover__socket *qprover__sender;
static union qprover__address qprover__receiver;

static int qprover__fail(int error)
{
    errno = error;
    return -1;
}

static struct qprover__socket *qprover__find(int fd)
{
    unsigned index = (unsigned)fd - qprover__FIRST;
    return index < qprover__SOCKETS && qprover__sockets[index].family ? &qprover__sockets[index] : NULL;
}

/* A simulated Linux host on a lossy channel: sockets, pipes, timers and a clock, in place of the system's.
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
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>
#ifndef __QPROVER__
#include <stdio.h>
#endif

#include "qprover.h"

/* The probability that a datagram is lost, in either direction. It is evaluated for each datagram. */
#ifndef QPROVER_NET_LOSS
#error "define QPROVER_NET_LOSS, the probability that a datagram is lost, before including qprover_net.h"
#endif

/* The whole milliseconds from a request to its reply. It is evaluated for each reply that is not lost. */
#ifndef QPROVER_NET_RTT_MS
#define QPROVER_NET_RTT_MS 0
#endif

/* The host's own IPv4 address, as a number. This one is 192.0.2.100. */
#ifndef QPROVER_NET_ADDRESS
#define QPROVER_NET_ADDRESS 0xc0000264
#endif

/* You define this. It is called with each datagram that the program sends and the channel delivers. */
void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to);

/* The peer calls this, any number of times, to send a datagram back from the address `to`. */
void qprover_net_reply(const void *data, size_t size);

/* You may define these, which are `read` and `write` for files and the standard streams. If you do not, they
 * are the adversary's, and natively the system's. Writing to stdout or stderr always succeeds. */
ssize_t qprover_file_read(int fd, void *buffer, size_t size);
ssize_t qprover_file_write(int fd, const void *data, size_t size);

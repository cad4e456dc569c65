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

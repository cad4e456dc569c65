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

/* ==== A system: several programs, each on a host of its own, and the network between them ====
 *
 * There are two translation units. The *host* is linked to each node's program, so each node has its own copy of the
 * kernel. The *network* is linked once, and has the clock, the packets in flight and every draw.
 *
 * Each node has its own external names. Those of node N are known to the others as `__qprover_in_N_name`, and the
 * network counts as node 0. Each program runs as a coroutine, which the network resumes and which hands back when it
 * blocks. A function that can be suspended has its automatic objects on just one coroutine. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#define qprover__SYSTEM
/* `qprover__boot` sets it. */
#define QPROVER_NET_ADDRESS 0

#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/stat.h>

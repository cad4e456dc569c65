/* ---- What the network does for the hosts ---- */

/* A native replay has its own of these two. The second takes text that goes to stdout or stderr. */
#ifdef __QPROVER__
#define qprover__network(name) __qprover_in_0_qprover__##name
#define qprover__show(data, size) __qprover_readable(data, size)
#endif

/* Whether some node has opened a socket for ICMP. It serves as `qprover__uses` does. */
extern bool qprover__network(has_icmp);

/* Each gives a node's number, or 0 if there is none. */
int qprover__network(node_at)(uint32_t address);
int qprover__network(node_after)(int node);
/* Gives 0 if no node has the name. */
uint32_t qprover__network(address_of)(const char *name);

/* Settles the fate of a packet, and takes it over unless it is lost. Returns whether it has. */
bool qprover__network(carry)(struct qprover__packet *packet, int from, int to);
/* Takes over a packet, and gives it back to the node's `qprover__retry` after the delay. */
void qprover__network(hold)(struct qprover__packet *packet, int node, qprover__time delay);
/* Drops what is held for the socket. */
void qprover__network(cancel)(const struct qprover__socket *sender);
/* Draws whether a write breaks its connection, and if so breaks the other end, which is on this node. */
bool qprover__network(resets)(struct qprover__socket *peer, int node);
/* How many of so many bytes a read returns. */
size_t qprover__network(read_size)(size_t most);
void qprover__network(count)(int datagrams, size_t bytes);

/* The node blocks for a time, which may be FOREVER, or until something happens to its host. Returns what is left. */
qprover__time qprover__network(suspend)(int node, qprover__time left);
/* The node has its exit status. This may end the run. */
void qprover__network(note_exit)(int node);
/* It never runs again. */
void qprover__network(retire)(int node) __attribute__((__noreturn__));

unsigned char qprover__network(draw_byte)(void);
/* So many bytes that the adversary picks. */
unsigned char *qprover__network(any_bytes)(size_t size);
void qprover__network(note_seed)(int node, unsigned seed);
bool qprover__network(shares_seed)(int node);

/* These do nothing, but the replay of a run sees their calls. `delay` is FOREVER for a packet that is lost. */
void qprover__network(trace)(enum qprover__kind kind, int node, long long number);
void qprover__network(trace_packet)(const struct qprover__packet *packet, int from, int to, qprover__time delay,
                                    int copies);


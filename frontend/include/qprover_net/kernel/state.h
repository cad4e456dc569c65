/* ==== The kernel ====
 *
 * A call of the kernel returns an error as a negative number, as Linux's do. It never touches `errno`, and never
 * runs a signal handler, so what it points to stays alive while it waits.
 *
 * qprover explores this code with the program, and merges states that are equal. So
 * - a time is counted from now, and states that differ in the date alone are one unless the program reads the clock;
 * - what is no longer needed is freed or zeroed;
 * - each kind of file is reached through its table of operations, so a kind that is never opened is never analysed. */

/* Microseconds. */
typedef long long qprover__time;

enum {
    qprover__FOREVER = -1,
    /* An error: a signal interrupted a call that SA_RESTART makes start again. */
    qprover__ERESTART = 512,
    /* Descriptors are below this, the usual RLIMIT_NOFILE. */
    qprover__MOST_DESCRIPTORS = 1024
};

/* An IPv6 address, as numbers. An IPv4 address is kept as ::ffff:a.b.c.d. */
struct qprover__ip {
    uint32_t word[4];
};

struct qprover__endpoint {
    struct qprover__ip ip;
    /* For a datagram ICMP socket, the port is the identifier of its requests. */
    unsigned port;
    /* The interface of a link-local IPv6 address. */
    unsigned scope;
};

struct qprover__packet {
    struct qprover__packet *next;
    /* While it is in flight, the time until it arrives. */
    qprover__time due;
    /* When it arrived, if its socket asks for that. */
    unsigned long long stamp;
    /* The type and the protocol of the sockets that it is for. */
    int type, protocol;
    struct qprover__endpoint from, to;
    int ttl, tos;
    size_t size;
    unsigned char data[];
};

struct qprover__file;

struct qprover__operations {
    ssize_t (*read)(struct qprover__file *, void *buffer, size_t size);
    ssize_t (*write)(struct qprover__file *, const void *data, size_t size);
    /* The EPOLL* events that it is ready for. */
    unsigned (*poll)(struct qprover__file *);
    /* Frees it, once its last descriptor is closed. */
    void (*release)(struct qprover__file *);
};

/* An open file description, which the copies of a descriptor share. Each kind of file starts with one. */
struct qprover__file {
    const struct qprover__operations *operations;
    int descriptors;
    /* As F_GETFL gives them. */
    int flags;
};

struct qprover__descriptor {
    struct qprover__descriptor *next;
    struct qprover__file *file;
    int number;
    bool closes_on_exec;
};

/* It is in its host's list while `due` is not 0. */
struct qprover__timer {
    struct qprover__timer *next;
    qprover__time due, interval;
    void (*expire)(struct qprover__timer *);
};

/* An entry of an epoll instance. */
struct qprover__watch {
    struct qprover__watch *next, *next_ready;
    struct qprover__epoll *epoll;
    struct qprover__file *file;
    int fd;
    uint32_t events;
    epoll_data_t data;
};

struct qprover__epoll {
    struct qprover__file file;
    /* The watches whose files may be ready, in the order in which they are to be reported. */
    struct qprover__watch *ready;
};

struct qprover__process {
    /* By ascending number. */
    struct qprover__descriptor *descriptors;
    /* ITIMER_REAL. */
    struct qprover__timer alarm;
    /* The signal that is to be raised when the running call returns, or 0. */
    int signal;
    /* Whether a signal ends the running call's wait. */
    bool is_interrupted;
    /* The mask for the time of the running call, if it is one such as `ppoll`. */
    const sigset_t *mask;
};

struct qprover__host {
    struct qprover__ip v4, v6;
    struct qprover__process process;
    /* The one that got its port last comes first. */
    struct qprover__socket *sockets;
    struct qprover__timer *timers;
    /* The newest comes first. */
    struct qprover__watch *watches;
    /* Where among the ephemeral ports the search for a free one starts. */
    unsigned next_port;
};

static struct qprover__host qprover__hosts[] = {
    {.v4 = {{0, 0, 0xffff, QPROVER_NET_ADDRESS}}, .v6 = {{0x20010db8, 0, 0, 0x100}}},
};

/* The host whose process is running. */
static struct qprover__host *const qprover__running = &qprover__hosts[0];

/* In the order of arrival. */
static struct qprover__packet *qprover__in_flight;

/* The microseconds since the start. Nothing but `qprover__now` reads it. */
static unsigned long long qprover__elapsed;

/* The world around the kernel defines the rest. */

/* Takes over a packet that leaves its host, from a socket of this family. It may run the program's code, so the
 * caller holds no socket across it. */
static void qprover__transmit(struct qprover__packet *packet, int family);

/* The least number from `fd` up that is not in use outside the table of descriptors. */
static int qprover__skip_outside(int fd);

/* The table has got this number, as a copy of `original` or else with -1, or has lost it. */
static void qprover__number_taken(int fd, int original);
static void qprover__number_freed(int fd);

static size_t qprover__least(size_t a, size_t b) { return a < b ? a : b; }

/* Linux lets a pointer to no bytes be null, but `memcpy` does not. */
#define qprover__copy(to, from, size) ((size) ? (void)memcpy(to, from, size) : (void)0)

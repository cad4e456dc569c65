/* ==== The kernel ====
 *
 * A call of the kernel returns an error as a negative number, as Linux's do. It never touches `errno`, and never
 * runs a signal handler, so what it points to stays alive while it waits.
 *
 * qprover explores this code with the program, and merges states that are equal. So a time is counted from now, and
 * states that differ in the date alone are one unless the program reads the clock. What is no longer needed is freed
 * or zeroed.
 *
 * Before that, qprover works out what each pointer may point to, in all runs at once. That stays cheap while the
 * kernel's pointers cannot be confused with the program's data. So an object that holds pointers is never cast, is
 * accessed at fixed offsets alone, and has its bytes in an object of their own. */

/* Microseconds. */
typedef long long qprover__time;

enum {
    qprover__FOREVER = -1,
    /* An error: a signal interrupted a call that SA_RESTART makes start again. */
    qprover__ERESTART = 512,
    /* Descriptors are below this, the usual RLIMIT_NOFILE. */
    qprover__MOST_DESCRIPTORS = 1024
};

/* What an address is to a host. */
enum qprover__role {
    qprover__WILDCARD,
    qprover__LOOPBACK,
    qprover__OWN,
    qprover__BROADCAST,
    qprover__MULTICAST,
    qprover__REMOTE
};

/* An IPv6 address, as two numbers. An IPv4 address is kept as ::ffff:a.b.c.d. */
struct qprover__ip {
    uint64_t high, low;
    /* These follow from the numbers, for the host that holds the address. They are worked out once, since each test
     * of an address that the adversary has picked is work for the solver. */
    int is_v4;
    enum qprover__role role;
};

#define qprover__V4 ((uint64_t)0xffff << 32)

struct qprover__endpoint {
    struct qprover__ip ip;
    /* For a datagram ICMP socket, the port is the identifier of its requests. */
    unsigned port;
    /* The interface of a link-local IPv6 address. */
    unsigned scope;
};

struct qprover__header {
    struct qprover__endpoint from, to;
    /* The type and the protocol of the sockets that it is for. */
    int type, protocol;
    int ttl, tos;
};

/* A node of a system is built with qprover__SYSTEM, and has the further parts that are in `system/`. */
#ifdef qprover__SYSTEM
enum { qprover__IS_NODE = true };
#define qprover__in_node(...) __VA_ARGS__
/* For each time that a program gives, before it is compared with anything. */
#define qprover__known(time) __qprover_concretise(time)
#else
enum { qprover__IS_NODE = false };
#define qprover__in_node(...)
#define qprover__known(time) (time)
#endif

/* Hands a call on a stream socket over to the code for those. */
#define qprover__if_stream(s, call) qprover__in_node(if (qprover__is_stream(s)) return call)
#define qprover__is_stream(s) (qprover__IS_NODE && qprover__uses.streams && (s)->type == SOCK_STREAM)

struct qprover__packet {
    struct qprover__packet *next;
    unsigned char *data;
    size_t size;
    /* While it is in flight, the time until it arrives. */
    qprover__time due;
    /* When it arrived, if its socket asks for that. */
    unsigned long long stamp;
    struct qprover__header header;
    qprover__in_node(struct qprover__transit transit;)
};

struct qprover__file;

/* Each kind of file has its own, so a kind that the program never opens is never analysed. */
struct qprover__operations {
    ssize_t (*read)(struct qprover__file *, void *buffer, size_t size);
    ssize_t (*write)(struct qprover__file *, const void *data, size_t size);
    /* The EPOLL* events that it is ready for. */
    unsigned (*poll)(struct qprover__file *);
    /* Its last descriptor has been closed. */
    void (*release)(struct qprover__file *);
};

/* An open file description, which the copies of a descriptor share. */
struct qprover__file {
    const struct qprover__operations *operations;
    /* It has the one of these that is for its kind, if any. */
    struct qprover__socket *socket;
    struct qprover__pipe *pipe;
    struct qprover__counter *counter;
    struct qprover__outside *outside;
    qprover__in_node(struct qprover__inode *inode; size_t position;)
    /* In an epoll instance, the watches whose files may be ready, in the order in which they are to be reported. */
    struct qprover__watch *ready;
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
    /* It has been due so many times. */
    void (*expire)(struct qprover__timer *, uint64_t times);
    /* Its timerfd, if it has one. */
    struct qprover__file *file;
    qprover__time due, interval;
    /* Whether its expirations just add to a count that is not 0, and so end no wait. */
    bool is_quiet;
};

/* An entry of an epoll instance. */
struct qprover__watch {
    struct qprover__watch *next, *next_ready;
    struct qprover__file *epoll, *file;
    int fd;
    uint32_t events;
    epoll_data_t data;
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
    /* The one whose local address or port changed last comes first. */
    struct qprover__socket *sockets;
    struct qprover__timer *timers;
    /* The newest comes first. */
    struct qprover__watch *watches;
    /* Where among the ephemeral ports the search for a free one starts. */
    unsigned next_port;
};

static struct qprover__host qprover__hosts[] = {
    {
        .v4 = {0, qprover__V4 | (QPROVER_NET_ADDRESS), true, qprover__OWN},
        .v6 = {(uint64_t)0x20010db8 << 32, 0x100, false, qprover__OWN},
    },
};

/* The host whose process is running. */
static struct qprover__host *const qprover__running = &qprover__hosts[0];

/* In the order of arrival. In a system, the network has the one list. */
static struct qprover__packet *qprover__in_flight;

/* The microseconds since the start. Nothing but `qprover__now` reads it. */
static unsigned long long qprover__elapsed;

/* What the program has asked of any socket. The code for these tests them first, so that the analysis can drop it if
 * they are never set. It would make receiving depend on the clock, and each byte of a datagram on the others. */
static struct {
    bool stamps, corking, other_protocols, streams;
} qprover__uses;

/* The world around the kernel defines the rest. */

/* Takes over a packet that leaves its host, from a socket of this family. It may run the program's code, so the
 * caller holds no socket across it. */
static void qprover__transmit(struct qprover__packet *packet, int family);

/* Returns once something has happened, and takes the time that has passed from *left, which is positive or FOREVER. */
static void qprover__block(qprover__time *left);

/* The least number from `fd` up that is not in use outside the table of descriptors. */
static int qprover__skip_outside(int fd);

/* The table has got this number, as a copy of `original` or else with -1, or has lost it. */
static void qprover__number_taken(int fd, int original);
static void qprover__number_freed(int fd);

/* A macro, since the analysis would mix up the numbers of all the callers of a function. */
#define qprover__least(a, b) ((size_t)(a) < (size_t)(b) ? (size_t)(a) : (size_t)(b))

/* The earlier of two times, of which the first may be FOREVER. */
static qprover__time qprover__sooner(qprover__time a, qprover__time b)
{
    return a == qprover__FOREVER || b < a ? b : a;
}

/* What `malloc` returns is the adversary's to fill, which costs more than zeros do. */
#define qprover__new_bytes(size) calloc(1, size)

/* Linux lets a pointer to no bytes be null, but `memcpy` does not. */
#define qprover__copy(to, from, size) ((size) ? (void)memcpy(to, from, size) : (void)0)

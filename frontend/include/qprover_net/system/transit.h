/* ---- What a system adds to the kernel's packets and sockets ---- */

#ifdef __QPROVER__
/* A program may have its own allocator, but packets pass from one node to another. */
#define calloc __qprover_builtin_calloc
#define free __qprover_builtin_free
#define memcpy __qprover_builtin_memcpy
#define memset __qprover_builtin_memset
void *calloc(size_t count, size_t size);
void free(void *object);
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
#endif

/* The value. If it is not known, and has few values, each gets a state of its own. */
long long __qprover_concretise(long long value);
/* Undefined behaviour unless so many bytes can be read. */
void __qprover_readable(const void *bytes, size_t size);
/* The same unless bytes can be read up to a zero, or up to the most. */
void __qprover_string(const char *text, size_t most);

/* `src/outcome/timeline.rs` knows these by their numbers. */
enum qprover__kind {
    /* UDP or ICMP. */
    qprover__DATAGRAM,
    /* The ICMP error that answers a datagram. It has that datagram's bytes. */
    qprover__UNREACHABLE,
    /* An attempt to connect, and its two answers. */
    qprover__ATTEMPT,
    qprover__ACCEPTANCE,
    qprover__REFUSAL,
    /* The segments of a stream, which are delivered in order. */
    qprover__OPENING,
    qprover__DATA,
    qprover__END,
    /* The news that the other end is broken. */
    qprover__RESET,
    /* The rest are no packets, and occur just in a trace. */
    qprover__TIME_PASSES,
    /* The time of a wait is over. That is a time-out if the same call then finds nothing. */
    qprover__TIME_IS_UP,
    qprover__FINDS_NOTHING,
    qprover__TIMER,
    qprover__EXIT,
    qprover__BREAK,
    qprover__SHORT_READ
};

struct qprover__transit {
    /* The ends of its stream. */
    struct qprover__socket *sender, *receiver;
    struct qprover__packet *next_in_stream;
    enum qprover__kind kind;
    /* The node that gets it when it is due. */
    int node;
    /* How often it has been sent in vain. */
    int attempts;
    /* How many of its bytes have been read. */
    unsigned taken;
    /* Whether it is in flight just as its sender's timer. */
    bool is_held;
    bool has_arrived;
};

enum qprover__phase { qprover__UNCONNECTED, qprover__LISTENING, qprover__CONNECTING, qprover__CONNECTED };

/* One end of a connection. It outlives its descriptor, for as long as a packet or the other end refers to it, and is
 * never freed: qprover drops what nothing points to. */
struct qprover__stream {
    struct qprover__socket *peer;
    /* The segments that have been sent to it and not delivered, in order. */
    struct qprover__packet *undelivered;
    /* From a listener, the ends that wait to be accepted. */
    struct qprover__socket *next_waiting;
    enum qprover__phase phase;
    /* Whether `connect` has yet to tell how its attempts ended. */
    bool is_untold;
    /* Whether the end of the other's stream has been delivered. */
    bool has_ended;
    bool is_broken, is_closed;
};

/* ---- What the network asks of the hosts, and of qprover ---- */

/* Suspends the running coroutine, and goes on with that of a node, or with the network's for 0. */
void __qprover_resume(int node);
/* The property looks at the state. The other two also stop the run, with their label true. */
void __qprover_observe(void);
void __qprover_end(void);
void __qprover_deadlock(void);

/* A native replay has its own of these two. */
#ifdef __QPROVER__
#define qprover__on(node, name) qprover__in(node, name)
#define qprover__picked_bytes(size) malloc(size)
#endif

/* `system/node.h` describes them. */
#define qprover__in(node, name) __qprover_in_##node##_qprover__##name
#define qprover__declare_host(node)                                                     \
    void qprover__in(node, boot)(int number, uint32_t address);                         \
    void qprover__in(node, add_file)(const char *path, const char *text, size_t size);  \
    void qprover__in(node, arrive)(struct qprover__packet *packet);                     \
    void qprover__in(node, retry)(struct qprover__packet *packet);                      \
    void qprover__in(node, break)(struct qprover__socket *s, int error);                \
    qprover__time qprover__in(node, next_due)(qprover__time most);                      \
    bool qprover__in(node, has_timers)(void);                                           \
    bool qprover__in(node, elapse)(qprover__time step);

void qprover__trace(enum qprover__kind kind, int node, long long number);
void qprover__trace_packet(const struct qprover__packet *packet, int from, int to, qprover__time delay, int copies);

struct qprover__setting {
    const char *name;
    uint32_t address;
    bool is_awaited;
};

/* What the schedule knows of a program. */
struct qprover__turn {
    /* The time until it starts, or until its wait is over. */
    qprover__time left;
    /* Whether it has blocked once, and has not exited. */
    bool is_running;
    bool can_run;
};

/* Host names are compared without regard to case. */
static bool qprover__is_same_name(const char *a, const char *b)
{
    for (; *a; a++, b++)
        if (*a != *b && !((*a | 32) - 'a' + 0u < 26 && (*a ^ 32) == *b))
            return false;
    return !*b;
}

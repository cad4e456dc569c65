/* ---- The network: the fate of packets, the clock and the schedule ----
 *
 * The text that is made from the system's file comes before this, and defines:
 *
 *   qprover__NODES                how many there are
 *   qprover__EACH_HOST(X)         X(number) for each node
 *   qprover__EACH_PROGRAM(X)      X(number) for each that has sources
 *   qprover__settings[]           each node's name and address, and whether the system waits for it, from index 1
 *   qprover__processes[]          each node's turn at the start, likewise
 *   qprover__start()              gives each host its address and its files
 *   qprover__is_lost(from, to), qprover__is_doubled(from, to), qprover__delay(from, to), qprover__is_reset()
 *   qprover__HAS_SHORT_READS */

enum { qprover__MOST_IN_FLIGHT = 4096, qprover__MOST_SEEDS = 64 };

bool qprover__has_icmp;

/* The nodes that the system still waits for. */
static int qprover__awaited;
static bool qprover__is_deadlocked;

int qprover__node_at(uint32_t address)
{
    for (int node = 1; node <= qprover__NODES; node++)
        if (qprover__settings[node].address == address)
            return node;
    return 0;
}

int qprover__node_after(int node) { return node < qprover__NODES ? node + 1 : 0; }

uint32_t qprover__address_of(const char *name)
{
    for (int node = 1; node <= qprover__NODES; node++)
        if (qprover__is_same_name(qprover__settings[node].name, name))
            return qprover__settings[node].address;
    return qprover__is_same_name("localhost", name) ? INADDR_LOOPBACK : 0;
}

/* ---- Packets ---- */

static void qprover__launch(struct qprover__packet *packet, int node, qprover__time delay)
{
    packet->transit.node = node;
    int count = qprover__put_in_flight(packet, delay);
    for (; packet; packet = packet->next)
        count++;
    if (count > qprover__MOST_IN_FLIGHT)
        qprover__unmodelled("a network with more than 4096 packets in flight");
}

bool qprover__carry(struct qprover__packet *packet, int from, int to)
{
    enum qprover__kind kind = packet->transit.kind;
    if (kind != qprover__OPENING && kind != qprover__RESET && qprover__is_lost(from, to)) {
        qprover__trace_packet(packet, from, to, qprover__FOREVER, 0);
        return false;
    }
    bool is_doubled = kind <= qprover__UNREACHABLE && qprover__is_doubled(from, to);
    qprover__time delay = qprover__delay(from, to);
    qprover__trace_packet(packet, from, to, delay, 1 + is_doubled);
    packet->transit.attempts = 0;
    qprover__launch(packet, to, delay);
    if (is_doubled) {
        struct qprover__packet *copy = qprover__new_packet(&packet->header, packet->data, packet->size);
        copy->transit.kind = kind;
        qprover__launch(copy, to, delay);
    }
    return true;
}

void qprover__hold(struct qprover__packet *packet, int node, qprover__time delay)
{
    packet->transit.is_held = true;
    qprover__launch(packet, node, delay);
}

void qprover__cancel(const struct qprover__socket *sender)
{
    for (struct qprover__packet **place = &qprover__in_flight; *place;) {
        if ((*place)->transit.is_held && (*place)->transit.sender == sender)
            qprover__take_first(place)->due = 0;
        else
            place = &(*place)->next;
    }
}

static void qprover__wake(int node) { qprover__processes[node].can_run |= qprover__processes[node].is_running; }

bool qprover__resets(struct qprover__socket *peer, int node)
{
    if (!qprover__is_reset())
        return false;
#define qprover__break_on(number) \
    if (node == number)           \
        qprover__on(number, break)(peer, ECONNRESET);
    qprover__EACH_PROGRAM(qprover__break_on)
    qprover__wake(node);
    return true;
}

size_t qprover__read_size(size_t most)
{
    return qprover__HAS_SHORT_READS && most > 1 ? most - (size_t)ndet((int)most) : most;
}

void qprover__count(int datagrams, size_t bytes)
{
    named_reward("datagrams", datagrams);
    named_reward("bytes", (double)bytes);
}

static void qprover__hand_over(struct qprover__packet *packet)
{
    int node = packet->transit.node;
    bool is_held = packet->transit.is_held;
    packet->transit.node = 0;
    packet->transit.is_held = false;
#define qprover__hand_to(number) \
    if (node == number)          \
        is_held ? qprover__on(number, retry)(packet) : qprover__on(number, arrive)(packet);
    qprover__EACH_HOST(qprover__hand_to)
    qprover__wake(node);
}

/* ---- Processes ---- */

qprover__time qprover__suspend(int node, qprover__time left)
{
    qprover__processes[node].left = left;
    qprover__processes[node].is_running = true;
    __qprover_resume(0);
    /* The run stops in a node, so that a message names the line at which that waits. */
    if (qprover__is_deadlocked)
        __qprover_deadlock();
    left = qprover__processes[node].left;
    qprover__processes[node].left = qprover__FOREVER;
    return left;
}

void qprover__note_exit(int node)
{
    if (qprover__settings[node].is_awaited && !--qprover__awaited)
        __qprover_end();
    __qprover_observe();
}

void qprover__retire(int node)
{
    qprover__processes[node] = (struct qprover__turn){.left = qprover__FOREVER};
    for (;;)
        __qprover_resume(0);
}

static void qprover__stop_in_deadlock(void)
{
    qprover__is_deadlocked = true;
#define qprover__stop_in(number)                                                       \
    if (qprover__settings[number].is_awaited && qprover__processes[number].is_running) \
        __qprover_resume(number);
    qprover__EACH_PROGRAM(qprover__stop_in)
    __qprover_deadlock();
}

/* Moves the clock to the next thing that is due. */
static void qprover__advance(void)
{
    qprover__time step = qprover__in_flight ? qprover__in_flight->due : qprover__FOREVER;
#define qprover__consider(number)                                      \
    if (qprover__processes[number].left != qprover__FOREVER)           \
        step = qprover__sooner(step, qprover__processes[number].left); \
    step = qprover__on(number, next_due)(step);
    qprover__EACH_PROGRAM(qprover__consider)
    if (step == qprover__FOREVER) {
        /* A timer that nobody reads is still due again and again. */
#define qprover__ticks_on(number) || qprover__on(number, has_timers)()
        if (false qprover__EACH_PROGRAM(qprover__ticks_on))
            for (;;)
                named_reward("ms", 1);
        qprover__stop_in_deadlock();
    }

    named_reward("ms", step / 1000.0);
    qprover__trace(qprover__TIME_PASSES, 0, step);
    for (struct qprover__packet *packet = qprover__in_flight; packet; packet = packet->next)
        packet->due -= step;
#define qprover__let_pass(number)                                                                       \
    if (qprover__on(number, elapse)(step))                                                              \
        qprover__wake(number);                                                                          \
    if (qprover__processes[number].left != qprover__FOREVER && !(qprover__processes[number].left -= step)) \
        qprover__processes[number].can_run = true;
    qprover__EACH_PROGRAM(qprover__let_pass)
}

/* A node is resumed whenever something has happened to its host, and blocks again if that was not what it waits for. */
void qprover__run(void)
{
    qprover__assume("computing takes no time; at each instant the packets that are due arrive, and then the nodes run "
                    "in the order of the file");
    qprover__start();
    for (int node = 1; node <= qprover__NODES; node++)
        qprover__awaited += qprover__settings[node].is_awaited;
    for (;;) {
        bool has_run = false;
        while (qprover__in_flight && !qprover__in_flight->due)
            qprover__hand_over(qprover__take_first(&qprover__in_flight));
#define qprover__give_turn(number)                          \
    if (qprover__processes[number].can_run) {               \
        qprover__processes[number].can_run = false;         \
        __qprover_resume(number);                           \
        has_run = true;                                     \
    }
        qprover__EACH_PROGRAM(qprover__give_turn)
        if (!has_run)
            qprover__advance();
    }
}

/* ---- Draws that a program's own definitions must not replace ---- */

unsigned char qprover__draw_byte(void) { return (unsigned char)uniform(256); }

static void qprover__trace_bytes(const unsigned char *data, size_t size) { (void)data, (void)size; }

unsigned char *qprover__any_bytes(size_t size)
{
    unsigned char *bytes = qprover__picked_bytes(size);
    qprover__trace_bytes(bytes, size);
    return bytes;
}

static struct {
    int node;
    unsigned value;
} qprover__seeds[qprover__MOST_SEEDS];
static int qprover__seed_count;
static bool qprover__has_shared_seed[1 + qprover__NODES];

void qprover__note_seed(int node, unsigned seed)
{
    for (int i = 0; i < qprover__seed_count; i++) {
        if (qprover__seeds[i].value != seed)
            continue;
        if (qprover__seeds[i].node != node)
            qprover__has_shared_seed[node] = qprover__has_shared_seed[qprover__seeds[i].node] = true;
        return;
    }
    if (qprover__seed_count == qprover__MOST_SEEDS)
        qprover__unmodelled("a system with more than 64 seeds");
    qprover__seeds[qprover__seed_count].node = node;
    qprover__seeds[qprover__seed_count++].value = seed;
}

bool qprover__shares_seed(int node) { return qprover__has_shared_seed[node]; }

/* ---- The trace. The replay of a run notes each call of these that has no more than numbers and bytes. ---- */

void qprover__trace(enum qprover__kind kind, int node, long long number) { (void)kind, (void)node, (void)number; }

static void qprover__trace_fields(enum qprover__kind kind, int from, int to, qprover__time delay, int copies,
                                  int attempts, int protocol, uint32_t from_address, unsigned from_port,
                                  uint32_t to_address, unsigned to_port, const unsigned char *data, size_t size)
{
}

void qprover__trace_packet(const struct qprover__packet *packet, int from, int to, qprover__time delay, int copies)
{
    const struct qprover__header *header = &packet->header;
    qprover__trace_fields(packet->transit.kind, from, to, delay, copies, packet->transit.attempts, header->protocol,
                          (uint32_t)header->from.ip.low, header->from.port, (uint32_t)header->to.ip.low,
                          header->to.port, packet->data, packet->size);
}

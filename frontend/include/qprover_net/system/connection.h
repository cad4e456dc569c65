/* ---- Connections: what the two ends of a stream send each other ----
 *
 * A segment is in its receiver's `undelivered` from when it is first sent, so their order needs no numbers, and the
 * rounds of a loop come to the same state. */

enum {
    qprover__SEGMENT = 1460,
    qprover__CONNECT_ATTEMPTS = 7,
    qprover__SEGMENT_ATTEMPTS = 16,
    /* In microseconds. */
    qprover__FIRST_CONNECT_WAIT = 1000000,
    qprover__FIRST_SEGMENT_WAIT = 200000,
    qprover__LONGEST_SEGMENT_WAIT = 120000000
};

static struct qprover__packet *qprover__new_segment(const struct qprover__socket *s, enum qprover__kind kind,
                                                    const void *data, size_t size)
{
    struct qprover__header header = {s->local, s->remote, SOCK_STREAM, IPPROTO_TCP, qprover__TTL, 0};
    struct qprover__packet *packet = qprover__new_packet(&header, data, size);
    packet->transit.kind = kind;
    packet->transit.receiver = s->stream.peer;
    return packet;
}

static void qprover__try_segment(struct qprover__packet *packet)
{
    if (qprover__dispatch(packet))
        return;
    qprover__time wait = (qprover__time)qprover__FIRST_SEGMENT_WAIT << packet->transit.attempts++;
    qprover__network(hold)(packet, qprover__node, qprover__sooner(wait, qprover__LONGEST_SEGMENT_WAIT));
}

static void qprover__send_segment(struct qprover__socket *s, enum qprover__kind kind, const void *data, size_t size)
{
    struct qprover__packet *packet = qprover__new_segment(s, kind, data, size);
    struct qprover__packet **place = &s->stream.peer->stream.undelivered;
    while (*place)
        place = &(*place)->transit.next_in_stream;
    *place = packet;
    packet->transit.sender = s;
    qprover__try_segment(packet);
}

static void qprover__send_reset(const struct qprover__socket *s)
{
    qprover__dispatch_once(qprover__new_segment(s, qprover__RESET, NULL, 0));
}

/* As in Linux, an end that has got the end of the other's stream has the error EPIPE, which no read reports. If it has
 * sent its own too, it has none. */
void qprover__break(struct qprover__socket *s, int error)
{
    if (s->stream.is_broken)
        return;
    s->stream.is_broken = true;
    qprover__network(cancel)(s);
    if (s->stream.is_closed)
        return;
    qprover__network(trace)(qprover__BREAK, qprover__node, error);
    s->error = !s->stream.has_ended ? error : s->is_shut_for_writing ? 0 : EPIPE;
    qprover__notify(qprover__running, s->file, ~0u);
}

/* Nothing reads from the end any more. */
static void qprover__close_end(struct qprover__socket *s, bool aborts)
{
    aborts |= s->queue != NULL;
    while (s->queue)
        qprover__dequeue(s);
    s->stream.is_closed = true;
    s->error = 0;
    if (s->stream.is_broken)
        return;
    if (aborts) {
        qprover__break(s, ECONNRESET);
        qprover__send_reset(s);
    } else if (!s->is_shut_for_writing) {
        qprover__send_segment(s, qprover__END, NULL, 0);
    }
}

/* ---- Connecting ---- */

/* Sends an attempt, and has `timer` held until the next. */
static void qprover__attempt(struct qprover__packet *timer)
{
    struct qprover__packet *packet = qprover__new_segment(timer->transit.sender, qprover__ATTEMPT, NULL, 0);
    packet->transit.attempts = timer->transit.attempts;
    qprover__dispatch_once(packet);
    qprover__time wait = (qprover__time)qprover__FIRST_CONNECT_WAIT << timer->transit.attempts++;
    qprover__network(hold)(timer, qprover__node, wait);
}

static void qprover__fail_to_connect(struct qprover__socket *s, int error)
{
    s->stream.phase = qprover__UNCONNECTED;
    qprover__break(s, error);
    qprover__disconnect(s);
}

/* The socket in this phase that a packet is for, if there is one. */
static struct qprover__socket *qprover__find_stream(const struct qprover__header *header, enum qprover__phase phase)
{
    for (struct qprover__socket *s = qprover__running->sockets; qprover__uses.streams && s; s = s->next) {
        if (s->stream.phase == phase && qprover__is_bound_for(s, header)
            && (phase == qprover__LISTENING
                || (qprover__same_ip(s->remote.ip, header->from.ip) && s->remote.port == header->from.port)))
            return s;
    }
    return NULL;
}

/* The other end is made now, so that segments can wait for it. Its own host fills it in. */
static void qprover__establish(struct qprover__socket *s)
{
    struct qprover__socket *peer = calloc(1, sizeof *peer);
    qprover__network(cancel)(s);
    s->stream.phase = peer->stream.phase = qprover__CONNECTED;
    s->stream.peer = peer;
    peer->stream.peer = s;
    qprover__notify(qprover__running, s->file, qprover__WRITABLE);
    qprover__send_segment(s, qprover__OPENING, NULL, 0);
}

static void qprover__open_end(struct qprover__socket *s, const struct qprover__header *header)
{
    struct qprover__socket *listener = qprover__find_stream(header, qprover__LISTENING);
    s->family = AF_INET;
    s->type = SOCK_STREAM;
    s->protocol = IPPROTO_TCP;
    s->local = header->to;
    s->remote = header->from;
    if (!listener) {
        qprover__close_end(s, true);
        return;
    }
    s->options = calloc(1, sizeof *s->options);
    memcpy(s->options, listener->options, sizeof *s->options);
    struct qprover__socket *last = listener;
    while (last->stream.next_waiting)
        last = last->stream.next_waiting;
    last->stream.next_waiting = s;
    qprover__notify(qprover__running, listener->file, EPOLLIN | EPOLLRDNORM);
}

/* ---- Arrivals. Each function takes over its packet. ---- */

static void qprover__deliver_segment(struct qprover__socket *s, struct qprover__packet *packet)
{
    enum qprover__kind kind = packet->transit.kind;
    bool is_deaf = s->stream.is_closed || s->stream.is_broken;
    if (kind == qprover__OPENING) {
        qprover__open_end(s, &packet->header);
    } else if (is_deaf) {
        if (kind == qprover__DATA)
            qprover__send_reset(s);
    } else if (kind == qprover__END) {
        s->stream.has_ended = true;
        qprover__notify(qprover__running, s->file, ~0u);
    } else {
        if (s->is_shut_for_reading && s->is_shut_for_writing)
            qprover__unmodelled("data for a stream that is shut down both ways");
        struct qprover__packet **place = &s->queue;
        while (*place)
            place = &(*place)->next;
        memset(&packet->transit, 0, sizeof packet->transit);
        *place = packet;
        qprover__notify(qprover__running, s->file, EPOLLIN | EPOLLRDNORM);
        return;
    }
    qprover__free_packet(packet);
}

static void qprover__take_segment(struct qprover__packet *packet)
{
    enum qprover__kind kind = packet->transit.kind;
    struct qprover__socket *s = packet->transit.receiver;
    if (kind == qprover__ATTEMPT) {
        bool listens = qprover__find_stream(&packet->header, qprover__LISTENING);
        qprover__answer(packet, listens ? qprover__ACCEPTANCE : qprover__REFUSAL);
    } else if (!qprover__uses.streams) {
        qprover__free_packet(packet);
    } else if (kind == qprover__ACCEPTANCE || kind == qprover__REFUSAL) {
        s = qprover__find_stream(&packet->header, qprover__CONNECTING);
        qprover__free_packet(packet);
        if (s && kind == qprover__ACCEPTANCE)
            qprover__establish(s);
        else if (s)
            qprover__fail_to_connect(s, ECONNREFUSED);
    } else if (kind == qprover__RESET) {
        qprover__free_packet(packet);
        qprover__break(s, ECONNRESET);
    } else {
        packet->transit.has_arrived = true;
        while ((packet = s->stream.undelivered) && packet->transit.has_arrived) {
            s->stream.undelivered = packet->transit.next_in_stream;
            qprover__deliver_segment(s, packet);
        }
    }
}

/* The wait after an attempt or a lost segment is over. */
void qprover__retry(struct qprover__packet *packet)
{
    struct qprover__socket *s = packet->transit.sender;
    bool is_connecting = packet->transit.kind == qprover__ATTEMPT;
    if (!qprover__uses.streams)
        return;
    if (packet->transit.attempts < (is_connecting ? qprover__CONNECT_ATTEMPTS : qprover__SEGMENT_ATTEMPTS)) {
        is_connecting ? qprover__attempt(packet) : qprover__try_segment(packet);
    } else if (is_connecting) {
        qprover__fail_to_connect(s, ETIMEDOUT);
    } else {
        const struct qprover__socket *peer = s->stream.peer;
        if (peer->options && peer->options->keep_alive)
            qprover__unmodelled("SO_KEEPALIVE on a connection whose other end is broken");
        qprover__break(s, ETIMEDOUT);
    }
}

/* ---- Stream sockets, as their program sees them ---- */

/* The time that a call may wait. */
static qprover__time qprover__patience(const struct qprover__socket *s, int flags, qprover__time timeout)
{
    return (s->file->flags & O_NONBLOCK) || (flags & MSG_DONTWAIT) ? 0 : timeout;
}

/* A wait with a time-out never starts again. */
static int qprover__wait_on_stream(qprover__time *left)
{
    int error = qprover__wait(left);
    return error == -EINTR && *left == qprover__FOREVER ? -qprover__ERESTART : error;
}

static bool qprover__lacks_peer(const struct qprover__socket *s)
{
    const struct qprover__stream *stream = &s->stream;
    return qprover__is_stream(s)
           && (stream->phase != qprover__CONNECTED || stream->is_broken
               || (stream->has_ended && s->is_shut_for_writing));
}

static int qprover__start_connecting(struct qprover__socket *s, const void *address, socklen_t length)
{
    if (length < sizeof(struct sockaddr_in))
        return -EINVAL;
    if (qprover__family_of(address) != AF_INET)
        return -EAFNOSUPPORT;
    struct qprover__header route = {.from = s->local, .to = qprover__read_address(AF_INET, address, length)};
    if (route.to.ip.role == qprover__BROADCAST || route.to.ip.role == qprover__MULTICAST)
        return -ENETUNREACH;
    int error = qprover__route(s, &route);
    if (error)
        return error;
    qprover__bind_any_port(s);
    s->local.ip = route.from.ip;
    s->remote = route.to;
    s->stream.phase = qprover__CONNECTING;
    s->stream.is_untold = true;
    struct qprover__packet *timer = qprover__new_segment(s, qprover__ATTEMPT, NULL, 0);
    timer->transit.sender = s;
    qprover__attempt(timer);
    qprover__drain_loopback();
    return 0;
}

static int qprover__connect_stream(struct qprover__socket *s, const void *address, socklen_t length)
{
    qprover__time left = qprover__patience(s, 0, s->options->send_timeout);
    bool starts = !s->stream.is_untold;
    if (qprover__family_of(address) == AF_UNSPEC)
        qprover__unmodelled("`connect` with AF_UNSPEC on a stream");
    if (s->stream.phase == qprover__UNCONNECTED && (s->is_shut_for_reading || s->is_shut_for_writing))
        qprover__unmodelled("`connect` after `shutdown`");
    if (!starts && s->stream.phase == qprover__CONNECTED && qprover__lacks_peer(s))
        qprover__unmodelled("a second `connect` on a stream that has ended");
    if (starts) {
        int error = s->stream.phase == qprover__UNCONNECTED ? qprover__start_connecting(s, address, length) : -EISCONN;
        if (error || !left)
            return error ? error : -EINPROGRESS;
    }
    while (s->stream.phase == qprover__CONNECTING) {
        int error = qprover__wait_on_stream(&left);
        if (error)
            return error != -EAGAIN ? error : starts ? -EINPROGRESS : -EALREADY;
    }
    s->stream.is_untold = false;
    if (s->stream.phase == qprover__CONNECTED)
        return 0;
    s->stream.is_broken = false;
    return s->error ? qprover__take_error(s) : -ECONNABORTED;
}

static int qprover__listen(struct qprover__socket *s)
{
    if (s->stream.phase == qprover__LISTENING)
        return 0;
    if (s->stream.phase != qprover__UNCONNECTED || s->stream.is_untold)
        return -EINVAL;
    if (s->is_shut_for_reading || s->is_shut_for_writing)
        qprover__unmodelled("`listen` after `shutdown`");
    qprover__bind_any_port(s);
    if (qprover__is_in_use(s))
        return -EADDRINUSE;
    for (const struct qprover__socket *other = qprover__running->sockets; other; other = other->next)
        if (other->stream.phase == qprover__LISTENING && other->local.port == s->local.port && s->options->reuse_port)
            qprover__unmodelled("the choice among sockets that share a port");
    s->stream.phase = qprover__LISTENING;
    return 0;
}

static int qprover__shut_stream(struct qprover__socket *s, int how)
{
    if (s->stream.phase == qprover__LISTENING || s->stream.phase == qprover__CONNECTING)
        qprover__unmodelled("`shutdown` of a stream that listens or is connecting");
    /* As in Linux, a call that fails shuts the stream down too. */
    bool fails = qprover__lacks_peer(s), ends = how != SHUT_RD && !s->is_shut_for_writing;
    s->is_shut_for_reading |= how != SHUT_WR;
    s->is_shut_for_writing |= ends;
    qprover__notify(qprover__running, s->file, ~0u);
    if (fails)
        return -ENOTCONN;
    s->stream.is_untold = false;
    if (ends)
        qprover__send_segment(s, qprover__END, NULL, 0);
    qprover__drain_loopback();
    return 0;
}

/* ---- Writing ---- */

static ssize_t qprover__send_bytes(struct qprover__socket *s, const void *data, size_t size, int flags)
{
    qprover__time left = qprover__patience(s, flags, s->options->send_timeout);
    if (flags & ~(MSG_DONTWAIT | MSG_NOSIGNAL | MSG_MORE | MSG_EOR | MSG_CONFIRM | MSG_WAITALL))
        qprover__unmodelled("this flag of `send` on a stream");
    while (s->stream.phase == qprover__CONNECTING) {
        int error = qprover__wait_on_stream(&left);
        if (error)
            return error;
    }
    if (s->stream.phase != qprover__CONNECTED || s->stream.is_broken || s->is_shut_for_writing) {
        int error = s->error ? qprover__take_error(s) : -EPIPE;
        if (error == -EPIPE && !(flags & MSG_NOSIGNAL))
            qprover__post(&qprover__running->process, SIGPIPE);
        return error;
    }
    __qprover_readable(data, size);
    qprover__network(count)(0, size);
    int to = qprover__is_local(s->remote.ip) ? 0 : qprover__network(node_at)((uint32_t)s->remote.ip.low);
    if (to && qprover__network(resets)(s->stream.peer, to)) {
        qprover__break(s, ECONNRESET);
        return (ssize_t)size;
    }
    for (size_t sent = 0; sent < size; sent += qprover__SEGMENT)
        qprover__send_segment(s, qprover__DATA, (const char *)data + sent,
                              qprover__least(size - sent, qprover__SEGMENT));
    qprover__drain_loopback();
    return (ssize_t)size;
}

/* ---- Reading ---- */

static size_t qprover__bytes_waiting(const struct qprover__socket *s)
{
    size_t size = 0;
    for (const struct qprover__packet *packet = s->queue; packet; packet = packet->next)
        size += packet->size - packet->transit.taken;
    return size;
}

/* So many are waiting. */
static void qprover__take_bytes(struct qprover__socket *s, char *buffer, size_t size, bool peeks)
{
    for (struct qprover__packet *packet = s->queue, *next; size; packet = next) {
        size_t part = qprover__least(size, packet->size - packet->transit.taken);
        memcpy(buffer, packet->data + packet->transit.taken, part);
        buffer += part;
        size -= part;
        next = packet->next;
        if (!peeks && (packet->transit.taken += (unsigned)part) == packet->size)
            qprover__dequeue(s);
    }
}

static ssize_t qprover__await_bytes(struct qprover__socket *s, char *buffer, size_t size, int flags)
{
    qprover__time left = qprover__patience(s, flags, s->options->receive_timeout);
    size_t copied = 0;
    for (;;) {
        if (s->queue) {
            size_t waiting = qprover__bytes_waiting(s), most = qprover__least(size - copied, waiting);
            size_t part = flags & MSG_WAITALL ? most : qprover__network(read_size)(most);
            if (part < most)
                qprover__network(trace)(qprover__SHORT_READ, qprover__node, (long long)part);
            qprover__take_bytes(s, buffer + copied, part, flags & MSG_PEEK);
            copied += part;
            if (!(flags & MSG_WAITALL) || copied == size)
                return (ssize_t)copied;
        }
        if (s->error && !s->stream.has_ended && !copied)
            return qprover__take_error(s);
        if (s->stream.has_ended || s->stream.is_broken || s->is_shut_for_reading)
            return (ssize_t)copied;
        if (s->stream.phase == qprover__UNCONNECTED || s->stream.phase == qprover__LISTENING)
            return -ENOTCONN;
        int error = qprover__wait_on_stream(&left);
        if (error)
            return copied ? (ssize_t)copied : error;
    }
}

/* `room` is that for the sender's address, which a stream does not give. */
static ssize_t qprover__receive_bytes(struct qprover__socket *s, void *buffer, size_t size, int flags, socklen_t *room)
{
    enum { known = MSG_DONTWAIT | MSG_PEEK | MSG_WAITALL | MSG_NOSIGNAL | MSG_CMSG_CLOEXEC };
    if ((flags & ~known) || ((flags & MSG_PEEK) && (flags & MSG_WAITALL)))
        qprover__unmodelled("this flag of `recv` on a stream");
    ssize_t result = qprover__await_bytes(s, buffer, size, flags);
    if (result >= 0 && room)
        *room = 0;
    return result;
}

static ssize_t qprover__receive_parts(struct qprover__socket *s, struct msghdr *message, size_t total, int flags)
{
    if (s->options->stamp_option)
        qprover__unmodelled("a time stamp on a stream");
    unsigned char *whole = qprover__new_bytes(total);
    ssize_t result = qprover__receive_bytes(s, whole, total, flags, message->msg_name ? &message->msg_namelen : NULL);
    if (result >= 0) {
        qprover__scatter(message->msg_iov, message->msg_iovlen, whole, (size_t)result);
        message->msg_flags = flags & MSG_CMSG_CLOEXEC;
        message->msg_controllen = 0;
    }
    free(whole);
    return result;
}

/* ---- As a file ---- */

static ssize_t qprover__stream_read(struct qprover__file *file, void *buffer, size_t size)
{
    return size ? qprover__await_bytes(file->socket, buffer, size, 0) : 0;
}

static ssize_t qprover__stream_write(struct qprover__file *file, const void *data, size_t size)
{
    return qprover__send_bytes(file->socket, data, size, 0);
}

static unsigned qprover__stream_poll(struct qprover__file *file)
{
    enum { readable = EPOLLIN | EPOLLRDNORM, writable = EPOLLOUT | EPOLLWRNORM };
    const struct qprover__socket *s = file->socket;
    if (s->stream.phase == qprover__LISTENING)
        return s->stream.next_waiting ? readable : 0;
    if (s->stream.phase == qprover__CONNECTING)
        return 0;
    if (s->stream.is_broken)
        return readable | writable | EPOLLRDHUP | EPOLLHUP | (s->error ? EPOLLERR : 0);
    if (s->stream.phase == qprover__UNCONNECTED)
        return writable | EPOLLHUP | (s->is_shut_for_reading ? readable | EPOLLRDHUP : 0);
    if (s->stream.has_ended || s->is_shut_for_reading)
        return readable | writable | EPOLLRDHUP | (s->is_shut_for_writing ? EPOLLHUP : 0);
    return writable | (s->queue ? readable : 0);
}

static struct qprover__socket *qprover__next_waiting(struct qprover__socket *listener)
{
    struct qprover__socket *s = listener->stream.next_waiting;
    listener->stream.next_waiting = s->stream.next_waiting;
    s->stream.next_waiting = NULL;
    return s;
}

static void qprover__stream_release(struct qprover__file *file)
{
    struct qprover__socket *s = file->socket;
    struct linger linger = s->options->linger;
    qprover__unlink_socket(s);
    s->file = NULL;
    s->options = NULL;
    if (s->stream.phase != qprover__CONNECTED)
        qprover__network(cancel)(s);
    else if (linger.l_onoff && linger.l_linger)
        qprover__unmodelled("a `close` that waits under SO_LINGER");
    else
        qprover__close_end(s, linger.l_onoff);
    while (s->stream.next_waiting)
        qprover__close_end(qprover__next_waiting(s), true);
    qprover__drain_loopback();
}

static const struct qprover__operations qprover__stream_operations = {
    qprover__stream_read, qprover__stream_write, qprover__stream_poll, qprover__stream_release};

static int qprover__accept(struct qprover__socket *listener, void *address, socklen_t *room, int flags)
{
    qprover__time left = qprover__patience(listener, 0, listener->options->receive_timeout);
    if (listener->stream.phase != qprover__LISTENING)
        return -EINVAL;
    while (!listener->stream.next_waiting) {
        int error = qprover__wait_on_stream(&left);
        if (error)
            return error;
    }
    struct qprover__socket *s = qprover__next_waiting(listener);
    if (address && qprover__give_address(address, room, AF_INET, s->remote))
        qprover__unmodelled("a negative size of an address in `accept`");
    s->file = qprover__new_file(&qprover__stream_operations, O_RDWR | flags);
    s->file->socket = s;
    s->keeps_address = s->keeps_port = true;
    qprover__link_socket(s);
    return qprover__install(s->file, flags);
}

/* The arguments are those of `socket`, since the analysis knows no number that is in memory. */
static void qprover__admit_socket(struct qprover__socket *s, int type, bool is_udp, int protocol)
{
    if (type == SOCK_STREAM) {
        qprover__uses.streams = true;
        s->file->operations = &qprover__stream_operations;
    } else if (!is_udp) {
        if (protocol != IPPROTO_ICMP)
            qprover__unmodelled("a raw socket that is not for ICMP, in a system,");
        qprover__network(has_icmp) = true;
    }
}

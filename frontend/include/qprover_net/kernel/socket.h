/* ---- Sockets as files ---- */

static ssize_t qprover__socket_read(struct qprover__file *file, void *buffer, size_t size)
{
    return size ? qprover__receive(file->socket, buffer, size, 0, NULL, NULL) : 0;
}

static ssize_t qprover__socket_write(struct qprover__file *file, const void *data, size_t size)
{
    struct qprover__message message = {.data = data, .size = size};
    return qprover__send(file->socket, &message, 0);
}

static unsigned qprover__socket_poll(struct qprover__file *file)
{
    const struct qprover__socket *s = file->socket;
    unsigned events = qprover__WRITABLE;
    if (qprover__uses.corking && s->corked && qprover__charge(s->corked) >= (size_t)s->options->send_buffer / 2)
        qprover__unmodelled("a send buffer that may be full");
    if (s->queue)
        events |= EPOLLIN | EPOLLRDNORM;
    if (s->error)
        events |= EPOLLERR;
    if (s->is_shut_for_reading)
        events |= EPOLLIN | EPOLLRDNORM | EPOLLRDHUP | (s->is_shut_for_writing ? EPOLLHUP : 0);
    return events;
}

static void qprover__socket_release(struct qprover__file *file)
{
    struct qprover__socket *s = file->socket;
    qprover__unlink_socket(s);
    while (s->queue)
        qprover__dequeue(s);
    if (s->corked)
        qprover__free_packet(s->corked);
    free(s->options);
    free(s);
}

static const struct qprover__operations qprover__socket_operations = {
    qprover__socket_read, qprover__socket_write, qprover__socket_poll, qprover__socket_release};

/* Null if the descriptor is not that of a socket. */
static struct qprover__socket *qprover__socket_of(int fd)
{
    struct qprover__file *file = qprover__file_of(fd);
    return file ? file->socket : NULL;
}

static int qprover__not_a_socket(int fd) { return qprover__wrong_file(fd, ENOTSOCK); }

/* The process may do all that root may. */
static int qprover__open_socket(int family, int type_and_flags, int protocol)
{
    enum { type_bits = 15, last_type = 10, last_family = 63, last_protocol = 262 };
    static const struct qprover__options defaults = {
        .receive_buffer = qprover__BUFFER,
        .send_buffer = qprover__BUFFER,
        .v4 = {.ttl = -1, .multicast_ttl = 1, .multicast_loop = 1, .mtu_discovery = IP_PMTUDISC_WANT},
        .v6 = {.ttl = -1, .multicast_ttl = 1, .multicast_loop = 1, .mtu_discovery = IP_PMTUDISC_WANT},
        .low_water = 1,
        .receive_timeout = qprover__FOREVER,
        .send_timeout = qprover__FOREVER,
    };
    int type = type_and_flags & type_bits, flags = type_and_flags & ~type_bits;
    if (flags & ~(SOCK_NONBLOCK | SOCK_CLOEXEC))
        return -EINVAL;
    if (family < 0 || family > last_family)
        return -EAFNOSUPPORT;
    if (type > last_type)
        return -EINVAL;
    if (family == AF_UNSPEC || (qprover__IS_NODE && family == AF_INET6))
        return -EAFNOSUPPORT;
    bool is_tcp = qprover__IS_NODE && type == SOCK_STREAM && (!protocol || protocol == IPPROTO_TCP);
    if ((family != AF_INET && family != AF_INET6) || (type != SOCK_DGRAM && type != SOCK_RAW && !is_tcp)
        || protocol == IPPROTO_UDPLITE || (family == AF_INET6 && protocol == IPPROTO_RAW))
        qprover__unmodelled("a socket that is not for IP datagrams" qprover__in_node(" or TCP"));
    if (protocol < 0 || protocol > last_protocol)
        return -EINVAL;
    bool is_udp = type == SOCK_DGRAM && (!protocol || protocol == IPPROTO_UDP);
    int icmp = family == AF_INET ? (int)IPPROTO_ICMP : (int)IPPROTO_ICMPV6;
    if (type == SOCK_DGRAM ? !is_udp && protocol != icmp : !protocol && !is_tcp)
        return -EPROTONOSUPPORT;
    if (!is_udp)
        qprover__uses.other_protocols = true;

    struct qprover__socket *s = calloc(1, sizeof *s);
    s->file = qprover__new_file(&qprover__socket_operations, O_RDWR | flags);
    s->file->socket = s;
    s->options = calloc(1, sizeof *s->options);
    memcpy(s->options, &defaults, sizeof defaults);
    s->family = family;
    s->type = type;
    s->protocol = is_udp ? IPPROTO_UDP : is_tcp ? IPPROTO_TCP : protocol;
    s->local.ip = qprover__wildcard(family == AF_INET);
    s->options->reuse_address = !is_udp && !is_tcp;
    if (type == SOCK_RAW) {
        s->local.port = (unsigned)protocol;
        s->keeps_port = true;
        s->options->header_included = protocol == IPPROTO_RAW;
    }
    qprover__in_node(qprover__admit_socket(s, type, is_udp, protocol));
    qprover__link_socket(s);
    return qprover__install(s->file, flags);
}

/* It takes effect even on a socket that is not connected, where it fails. */
static int qprover__shutdown(struct qprover__socket *s, int how)
{
    if (how != SHUT_RD && how != SHUT_WR && how != SHUT_RDWR)
        return -EINVAL;
    qprover__if_stream(s, qprover__shut_stream(s, how));
    s->is_shut_for_reading |= how != SHUT_WR;
    s->is_shut_for_writing |= how != SHUT_RD;
    qprover__notify(qprover__running, s->file, ~0u);
    return s->is_connected ? 0 : -ENOTCONN;
}

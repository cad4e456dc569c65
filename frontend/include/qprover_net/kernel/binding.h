/* ---- A socket's local and remote address ---- */

enum { qprover__FIRST_PORT = 32768, qprover__PORTS = 61000 - qprover__FIRST_PORT };

static void qprover__unlink_socket(struct qprover__socket *s)
{
    struct qprover__socket **place = &qprover__running->sockets;
    while (*place && *place != s)
        place = &(*place)->next;
    if (*place)
        *place = s->next;
    s->next = NULL;
}

/* Of the sockets that share a port, Linux prefers the one whose address or port changed last. */
static void qprover__link_socket(struct qprover__socket *s)
{
    qprover__unlink_socket(s);
    s->next = qprover__running->sockets;
    qprover__running->sockets = s;
}

/* Whether a socket of the protocol has the port, or a packet is on its way there. */
static bool qprover__is_port_busy(int protocol, unsigned port)
{
    for (const struct qprover__socket *s = qprover__running->sockets; s; s = s->next)
        if (s->local.port == port && s->protocol == protocol)
            return true;
    for (const struct qprover__packet *packet = qprover__in_flight; packet; packet = packet->next)
        if (packet->header.to.port == port)
            return true;
    return false;
}

/* Gives the socket an ephemeral port, if it has no port. */
static void qprover__bind_any_port(struct qprover__socket *s)
{
    if (s->local.port)
        return;
    unsigned index = qprover__running->next_port;
    while (qprover__is_port_busy(s->protocol, qprover__FIRST_PORT + index))
        index = (index + 1) % qprover__PORTS;
    s->local.port = qprover__FIRST_PORT + index;
    /* Other nodes see the port. */
    qprover__in_node(qprover__running->next_port = (index + 1) % qprover__PORTS);
    qprover__link_socket(s);
}

/* The program can tell that the socket has its port, so later sockets get later ones. A port that nobody has seen is
 * used again, which lets the rounds of a loop that opens a socket for each try come to the same state. */
static void qprover__reveal_port(const struct qprover__socket *s)
{
    unsigned index = s->local.port - qprover__FIRST_PORT, next = qprover__running->next_port;
    if (!s->keeps_port && index < qprover__PORTS
        && (index + qprover__PORTS - next) % qprover__PORTS < qprover__PORTS / 2)
        qprover__running->next_port = (index + 1) % qprover__PORTS;
}

/* Whether another socket keeps this one from the local address that it has been given. */
static bool qprover__is_in_use(const struct qprover__socket *s)
{
    for (const struct qprover__socket *other = qprover__running->sockets; other; other = other->next) {
        bool is_shared = (s->options->reuse_address && other->options->reuse_address
                          qprover__in_node(&& other->stream.phase != qprover__LISTENING))
                         || (s->options->reuse_port && other->options->reuse_port);
        bool is_alike = other->type == s->type && other->protocol == s->protocol && other->local.port == s->local.port;
        if (other == s || !is_alike || is_shared)
            continue;
        /* The wildcard of an IPv4 socket meets even an IPv6 socket that got its address by connecting. */
        if (qprover__listens_on(other, s->local.ip) || qprover__listens_on(s, other->local.ip)
            || (s->family == AF_INET && qprover__is_wildcard(s->local.ip) && !other->options->v6_only))
            return true;
    }
    return false;
}

/* The error for a local address that the model's host lacks. No real host has one of those set aside for examples. */
static int qprover__not_local(struct qprover__ip ip)
{
    uint32_t network = (uint32_t)ip.low >> 8;
    bool is_example = ip.is_v4 ? network == 0xc00002 || network == 0xc63364 || network == 0xcb0071
                                         : ip.high >> 32 == 0x20010db8;
    if (!is_example && !qprover__IS_NODE)
        qprover__unmodelled("a local address other than QPROVER_NET_ADDRESS");
    return -EADDRNOTAVAIL;
}

static bool qprover__is_too_long(socklen_t length) { return length > sizeof(struct sockaddr_storage); }

static socklen_t qprover__shortest(int family)
{
    return family == AF_INET ? sizeof(struct sockaddr_in) : (size_t)qprover__SHORTEST_V6;
}

/* Each protocol has its own rules for addresses of another family. The model has those of UDP. */
static void qprover__require_own_family(const struct qprover__socket *s, int family, struct qprover__ip ip)
{
    if (!qprover__is_udp(s) && (family != s->family || ip.is_v4 != (family == AF_INET)))
        qprover__unmodelled("an address of another family on a raw or an ICMP socket");
}

static int qprover__bind(struct qprover__socket *s, const void *address, socklen_t length)
{
    if (qprover__is_too_long(length) || length < qprover__shortest(s->family))
        return -EINVAL;
    int family = qprover__family_of(address);
    struct qprover__endpoint local = qprover__read_address(s->family, address, length);
    qprover__require_own_family(s, family, local.ip);
    enum qprover__role role = local.ip.role;
    if (family != s->family && !(s->family == AF_INET && family == AF_UNSPEC && role == qprover__WILDCARD))
        return -EAFNOSUPPORT;
    if (s->family == AF_INET && role == qprover__REMOTE)
        return qprover__not_local(local.ip);
    if (qprover__is_raw(s) ? s->is_connected : s->local.port != 0)
        return -EINVAL;
    if ((local.ip.is_v4 && s->options->v6_only) || (qprover__needs_scope(local.ip.high) && !local.scope))
        return -EINVAL;
    if (role == qprover__REMOTE)
        return qprover__not_local(local.ip);

    if (qprover__is_raw(s))
        local.port = s->local.port;
    s->local = local;
    if (!qprover__is_raw(s) && local.port && qprover__is_in_use(s)) {
        s->local.ip = qprover__wildcard(s->family == AF_INET);
        s->local.port = s->local.scope = 0;
        return -EADDRINUSE;
    }
    s->keeps_address |= role != qprover__WILDCARD || (s->family == AF_INET6 && local.ip.is_v4);
    s->keeps_port = local.port != 0;
    s->options->v6_only |= role != qprover__WILDCARD && !local.ip.is_v4;
    if (local.port)
        qprover__link_socket(s);
    else
        qprover__bind_any_port(s);
    return 0;
}

/* Completes the two addresses of a header. A wildcard as the destination is the host itself. */
static int qprover__route(const struct qprover__socket *s, struct qprover__header *header)
{
    const struct qprover__host *host = qprover__running;
    bool is_v4 = header->to.ip.is_v4, has_source = qprover__is_local(header->from.ip);
    struct qprover__ip loopback = {0, is_v4 ? qprover__V4 | INADDR_LOOPBACK : 1, is_v4, qprover__LOOPBACK};
    if (header->from.ip.is_v4 != is_v4 && !(is_v4 && qprover__is_wildcard(header->from.ip)))
        qprover__unmodelled("a socket that has an address for IPv4 and one for IPv6");
    if (qprover__is_wildcard(header->to.ip))
        header->to.ip = is_v4 && has_source ? header->from.ip : loopback;
    enum qprover__role source = header->from.ip.role, destination = header->to.ip.role;
    if (destination == qprover__BROADCAST && !s->options->broadcast)
        return -EACCES;
    if (source == qprover__LOOPBACK && destination == qprover__REMOTE && is_v4)
        return -EINVAL;
    if (source == qprover__LOOPBACK && !qprover__is_local(header->to.ip))
        qprover__unmodelled("a packet that leaves the host from a loopback address");
    if (s->options->is_bound_to_device && destination == qprover__LOOPBACK)
        qprover__unmodelled("loopback under SO_BINDTODEVICE");
    if (s->options->dont_route && destination == qprover__REMOTE)
        qprover__unmodelled("SO_DONTROUTE");
    if (!has_source)
        header->from.ip = destination == qprover__LOOPBACK ? loopback : is_v4 ? host->v4 : host->v6;
    return 0;
}

static void qprover__disconnect(struct qprover__socket *s)
{
    if (s->is_connected && s->family == AF_INET6)
        s->former_peer = s->remote.ip;
    s->has_been_disconnected |= s->is_connected;
    memset(&s->remote, 0, sizeof s->remote);
    s->is_connected = false;
    s->options->is_bound_to_device = 0;
    if (!s->keeps_address && !qprover__is_wildcard(s->local.ip)) {
        s->local.ip = qprover__wildcard(s->family == AF_INET);
        qprover__link_socket(s);
    }
    if (!s->keeps_port)
        s->local.port = 0;
}

static int qprover__connect(struct qprover__socket *s, const void *address, socklen_t length)
{
    if (qprover__is_too_long(length) || length < sizeof(sa_family_t))
        return -EINVAL;
    qprover__if_stream(s, qprover__connect_stream(s, address, length));
    int family = qprover__family_of(address), layout = family == AF_INET ? AF_INET : s->family;
    if (family == AF_UNSPEC) {
        qprover__disconnect(s);
        return 0;
    }
    qprover__bind_any_port(s);
    if (family == AF_INET && s->options->v6_only)
        return -EAFNOSUPPORT;
    if (length < qprover__shortest(layout))
        return -EINVAL;
    if (family != layout)
        return -EAFNOSUPPORT;
    struct qprover__endpoint remote = qprover__read_address(layout, address, length);
    qprover__require_own_family(s, family, remote.ip);
    if (remote.ip.is_v4 && s->options->v6_only)
        return -ENETUNREACH;
    if (qprover__needs_scope(remote.ip.high) && !remote.scope && !s->options->is_bound_to_device)
        return -EINVAL;

    struct qprover__header route = {.from = s->local, .to = remote};
    int error = qprover__route(s, &route);
    if (error)
        return error;
    if (qprover__is_wildcard(s->local.ip)) {
        s->local.ip = route.from.ip;
        qprover__link_socket(s);
    }
    s->remote = route.to;
    s->former_peer = qprover__wildcard(false);
    s->is_connected = true;
    return 0;
}

/* ---- Sending a datagram ----
 *
 * A call with two faults gets the error that Linux finds first. */

/* The events of a socket that has room to send. */
enum { qprover__WRITABLE = EPOLLOUT | EPOLLWRNORM | EPOLLWRBAND };

/* What a call sends, in one piece. */
struct qprover__message {
    const void *data;
    size_t size;
    /* The destination, or null. */
    const void *name;
    socklen_t name_length;
    const void *control;
    size_t control_size;
};

static int qprover__take_error(struct qprover__socket *s)
{
    int error = s->error;
    s->error = 0;
    return -error;
}

/* The most bytes that an IP packet has room for. */
static size_t qprover__largest(const struct qprover__socket *s, bool is_v4)
{
    return 65535u - (is_v4 && !s->options->header_included ? 20 : 0) - (qprover__is_udp(s) ? 8 : 0);
}

static int qprover__too_large(const struct qprover__socket *s)
{
    if (s->options->v4.queues_errors || s->options->v6.queues_errors)
        qprover__unmodelled("an entry in a socket's error queue");
    return -EMSGSIZE;
}

/* Reads the destination as far as an IPv6 socket does before all else. Returns the family in which it is to be read,
 * or 0 if the socket's peer is meant. */
static int qprover__read_destination(const struct qprover__socket *s, const struct qprover__message *message,
                                     struct qprover__endpoint *to)
{
    *to = s->remote;
    if (!message->name)
        return 0;
    int family = AF_INET;
    if (s->family == AF_INET6) {
        if (message->name_length < sizeof(sa_family_t))
            return -EINVAL;
        family = qprover__family_of(message->name);
        if (family == AF_UNSPEC)
            qprover__unmodelled("a destination of the family AF_UNSPEC on an IPv6 socket");
        if (family != AF_INET && (family != AF_INET6 || message->name_length < qprover__SHORTEST_V6))
            return -EINVAL;
    }
    if (message->name_length >= qprover__shortest(family))
        *to = qprover__read_address(family, message->name, message->name_length);
    return family;
}

/* The rest of the checks on a destination, which is to be read in this family. */
static int qprover__check_destination(const struct qprover__socket *s, const struct qprover__message *message,
                                      int family, const struct qprover__endpoint *to)
{
    if (!family)
        return s->is_connected ? 0 : -EDESTADDRREQ;
    if (message->name_length < qprover__shortest(family))
        return -EINVAL;
    int named = qprover__family_of(message->name);
    if (named != family && named != AF_UNSPEC)
        return -EAFNOSUPPORT;
    qprover__require_own_family(s, named, to->ip);
    if (qprover__is_udp(s))
        return to->port ? 0 : -EINVAL;
    return s->type == SOCK_RAW && family == AF_INET6 && to->port && to->port != s->local.port ? -EINVAL : 0;
}

/* Fills in a header, which has its destination. */
static int qprover__fill_header(const struct qprover__socket *s, const struct qprover__message *message,
                                struct qprover__header *header)
{
    const struct qprover__ip_options *options = header->to.ip.is_v4 ? &s->options->v4 : &s->options->v6;
    header->type = s->type;
    header->protocol = s->protocol;
    header->from = s->local;
    if (!qprover__is_udp(s))
        header->to.port = 0;
    header->ttl = options->ttl < 0 ? qprover__TTL : options->ttl;
    header->tos = options->tos;
    if (message->control_size)
        qprover__take_ancillary(header, message->control, message->control_size);
    return qprover__route(s, header);
}

static uint32_t qprover__sum_of_halfwords(uint64_t x)
{
    return (uint32_t)((x >> 48) + (x >> 32 & 0xffff) + (x >> 16 & 0xffff) + (x & 0xffff));
}

/* Sets the checksum of an ICMP message. That of ICMPv6 covers the addresses too. */
static void qprover__seal_icmp(struct qprover__packet *packet)
{
    uint32_t sum = 0;
    if (packet->header.protocol == IPPROTO_ICMPV6) {
        struct qprover__ip from = packet->header.from.ip, to = packet->header.to.ip;
        sum = (uint32_t)packet->size + IPPROTO_ICMPV6 + qprover__sum_of_halfwords(from.high)
              + qprover__sum_of_halfwords(from.low) + qprover__sum_of_halfwords(to.high)
              + qprover__sum_of_halfwords(to.low);
    }
    packet->data[2] = packet->data[3] = 0;
    for (size_t i = 0; i + 1 < packet->size; i += 2)
        sum += (uint32_t)packet->data[i] << 8 | packet->data[i + 1];
    if (packet->size % 2)
        sum += (uint32_t)packet->data[packet->size - 1] << 8;
    sum = (sum >> 16) + (sum & 0xffff);
    sum = ~(sum + (sum >> 16));
    packet->data[2] = (unsigned char)(sum >> 8);
    packet->data[3] = (unsigned char)sum;
}

/* What Linux asks of the bytes on a socket that is not for UDP. */
static int qprover__check_bytes(const struct qprover__socket *s, const unsigned char *data, size_t size)
{
    if (s->type == SOCK_DGRAM)
        return size >= 8 && data[0] == (s->family == AF_INET ? 8 : 128) && !data[1] ? 0 : -EINVAL;
    if (s->options->header_included)
        return size >= 20 && (data[0] & 15u) * 4 <= size ? 0 : -EINVAL;
    return s->family == AF_INET6 && s->protocol == IPPROTO_ICMPV6 && size < 4 ? -EINVAL : 0;
}

/* Writes what Linux writes into the packet of a socket that is not for UDP. */
static void qprover__complete_bytes(const struct qprover__socket *s, struct qprover__packet *packet)
{
    if (qprover__IS_NODE && s->options->header_included)
        qprover__unmodelled("IP_HDRINCL in a system");
    if (s->options->header_included)
        packet->header.from.port = (unsigned)(packet->header.protocol = packet->data[9]);
    if (s->type == SOCK_DGRAM) {
        packet->data[4] = (unsigned char)(s->local.port >> 8);
        packet->data[5] = (unsigned char)s->local.port;
        qprover__reveal_port(s);
    }
    if (s->type == SOCK_DGRAM || (s->family == AF_INET6 && s->protocol == IPPROTO_ICMPV6))
        qprover__seal_icmp(packet);
}

static bool qprover__has_joined(const struct qprover__host *host, struct qprover__ip group)
{
    for (const struct qprover__socket *s = host->sockets; s; s = s->next)
        if (qprover__same_ip(s->options->group, group))
            return true;
    /* Every host is in 224.0.0.1 and ff02::1. */
    return group.is_v4 ? (uint32_t)group.low == 0xe0000001 : group.high == (uint64_t)0xff02 << 48 && group.low == 1;
}

/* Delivers a UDP packet to the sockets of its own host that it is for. Returns whether it is used up.
 * If no socket is bound for it, it leaves the host even if its address is local: a server there is a peer too. */
static bool qprover__loop_back(const struct qprover__socket *sender, struct qprover__packet *packet)
{
    struct qprover__host *host = qprover__running;
    const struct qprover__socket *bound = host->sockets;
    while (bound && !qprover__is_bound_for(bound, &packet->header))
        bound = bound->next;
    if (!bound)
        return false;
    enum qprover__role role = packet->header.to.ip.role;
    if (role == qprover__REMOTE)
        return false;
    qprover__reveal_port(sender);
    if (qprover__is_local(packet->header.to.ip)) {
        struct qprover__header answer = qprover__turned_round(&packet->header);
        if (bound->options->is_bound_to_device)
            qprover__unmodelled("loopback under SO_BINDTODEVICE");
        if (!qprover__deliver(host, packet))
            qprover__refuse(host, &answer);
        return true;
    }
    const struct qprover__ip_options *options =
        packet->header.to.ip.is_v4 ? &sender->options->v4 : &sender->options->v6;
    if (role == qprover__MULTICAST)
        packet->header.ttl = options->multicast_ttl;
    if (role == qprover__BROADCAST || (options->multicast_loop && qprover__has_joined(host, packet->header.to.ip)))
        qprover__deliver_to_all(host, packet);
    return false;
}

/* Takes over a packet that is whole. The socket may be gone afterwards. */
static void qprover__output(struct qprover__socket *s, struct qprover__packet *packet)
{
    /* What any link of IPv6 carries, less the headers. */
    enum { always_fits = 1280 - 40 - 8 };
    const struct qprover__ip_options *options = packet->header.to.ip.is_v4 ? &s->options->v4 : &s->options->v6;
    bool may_fragment =
        options->mtu_discovery <= IP_PMTUDISC_WANT && !s->options->dont_fragment && !s->options->header_included;
    if (!may_fragment && packet->size > always_fits)
        qprover__unmodelled("a packet that may exceed the MTU, and may not be fragmented,");
    if (!options->multicast_ttl && packet->header.to.ip.role == qprover__MULTICAST)
        qprover__unmodelled("a multicast that does not leave its host");
    qprover__notify(qprover__running, s->file, qprover__WRITABLE);
    qprover__in_node(qprover__count_datagram(packet));
    if (!qprover__is_udp(s))
        qprover__complete_bytes(s, packet);
    else if (qprover__loop_back(s, packet))
        return;
    qprover__transmit(packet, s->family);
}

static void qprover__uncork(struct qprover__socket *s)
{
    struct qprover__packet *packet = s->corked;
    s->corked = NULL;
    if (packet)
        qprover__output(s, packet);
}

/* Adds to the datagram that the socket holds back. If that fails, all of it is dropped. */
static int qprover__append(struct qprover__socket *s, const struct qprover__message *message, bool is_v4)
{
    struct qprover__packet *packet = s->corked;
    if (is_v4 != packet->header.to.ip.is_v4)
        qprover__unmodelled("a datagram with parts for IPv4 and for IPv6");
    if (message->size > qprover__largest(s, is_v4) - packet->size) {
        s->corked = NULL;
        qprover__free_packet(packet);
        qprover__notify(qprover__running, s->file, qprover__WRITABLE);
        return qprover__too_large(s);
    }
    qprover__extend_packet(packet, message->data, message->size);
    if (packet->size > (size_t)s->options->send_buffer)
        qprover__unmodelled("a send buffer that may be full");
    return 0;
}

/* Starts the datagram that the socket holds back, to the destination that the header has. */
static int qprover__start_datagram(struct qprover__socket *s, const struct qprover__message *message, int family,
                                   struct qprover__header *header)
{
    int error = qprover__is_udp(s) ? 0 : qprover__check_bytes(s, message->data, message->size);
    if (error || (error = qprover__check_destination(s, message, family, &header->to))
        || (error = qprover__fill_header(s, message, header)))
        return error;
    if (message->size > qprover__largest(s, header->to.ip.is_v4))
        return qprover__too_large(s);
    if (s->error)
        return qprover__take_error(s);
    if (s->is_shut_for_writing)
        return -EPIPE;
    s->corked = qprover__new_packet(header, message->data, message->size);
    return 0;
}

/* It never blocks for a datagram. The socket may be gone afterwards. */
static ssize_t qprover__send(struct qprover__socket *s, const struct qprover__message *message, int flags)
{
    enum { harmless = MSG_DONTWAIT | MSG_NOSIGNAL | MSG_CONFIRM | MSG_EOR | MSG_PEEK | MSG_TRUNC | MSG_WAITALL };
    struct qprover__header header = {0};
    size_t size = message->size;
    if (message->name && qprover__is_too_long(message->name_length))
        return -EINVAL;
    qprover__if_stream(s, qprover__send_bytes(s, message->data, size, flags));
    if (flags & ~(harmless | MSG_OOB | (qprover__is_udp(s) ? MSG_MORE : 0)))
        qprover__unmodelled("this flag of `send`");
    qprover__bind_any_port(s);
    if (flags & MSG_MORE)
        qprover__uses.corking = true;
    bool appends = qprover__uses.corking && s->corked;
    int family = qprover__read_destination(s, message, &header.to);
    if (family < 0)
        return family;
    bool is_v4 = s->family == AF_INET || family == AF_INET || header.to.ip.is_v4;
    if (is_v4 && s->options->v6_only)
        return -ENETUNREACH;
    if (!family && !s->is_connected && appends)
        is_v4 = s->corked->header.to.ip.is_v4;
    if (is_v4 && size > 65535)
        return -EMSGSIZE;
    if ((flags & MSG_OOB) && (is_v4 || !qprover__is_udp(s)))
        return -EOPNOTSUPP;

    int error = appends ? qprover__append(s, message, is_v4) : qprover__start_datagram(s, message, family, &header);
    if (error)
        return error;
    if (!(flags & MSG_MORE) && !s->options->cork)
        qprover__uncork(s);
    return (ssize_t)size;
}

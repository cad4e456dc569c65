/* ---- Sockets, and which of them gets a packet ---- */

/* What `setsockopt` sets. A flag is 0 or 1. */
struct qprover__options {
    int broadcast, dont_route, reuse_address, reuse_port, receive_buffer, send_buffer, cork, v6_only, header_included;
    /* A `ttl` of -1 is the host's. */
    struct qprover__ip_options {
        int ttl, multicast_ttl, multicast_loop, tos, mtu_discovery, queues_errors;
        /* The ancillary data that it asks for. */
        int wants_destination, wants_ttl, wants_tos;
    } v4, v6;
    int wants_old_hop_limit, dont_fragment;
    /* SO_TIMESTAMP or SO_TIMESTAMPNS, or 0. */
    int stamp_option;
    /* SO_BINDTODEVICE, with "eth0". */
    int is_bound_to_device;
    /* These change nothing that a program can see, but are read back. */
    int debug, keep_alive, no_check, out_of_band, priority, mark, low_water, wants_ip_options, returns_ip_options;
    qprover__in_node(int no_delay;)
    struct linger linger;
    qprover__time receive_timeout, send_timeout;
    /* The multicast group that it has joined, or zeros. */
    struct qprover__ip group;
    /* A bit for each type of ICMP message that a raw socket filters out. */
    uint32_t blocked_types[8];
};

/* A socket for UDP, for ICMP echoes, or a raw one. A node also has them for streams. */
struct qprover__socket {
    struct qprover__socket *next;
    struct qprover__file *file;
    struct qprover__options *options;
    /* In the order of arrival. */
    struct qprover__packet *queue;
    /* What has been written with MSG_MORE or under UDP_CORK, and not yet sent. */
    struct qprover__packet *corked;
    int family, type, protocol;
    /* For the next call, or 0. */
    int error;
    /* The local port is 0 until it has one. That of a raw socket is its protocol. */
    struct qprover__endpoint local, remote;
    /* The peer that an IPv6 socket has been disconnected from, or zeros. Linux may still filter by it. */
    struct qprover__ip former_peer;
    bool is_connected, has_been_disconnected;
    /* Whether the program chose the local address or port, which then outlast a connection. */
    bool keeps_address, keeps_port;
    bool is_shut_for_reading, is_shut_for_writing;
    qprover__in_node(struct qprover__stream stream;)
};

/* Linux's usual default and limit for a socket's buffers. */
enum { qprover__BUFFER = 212992 };

/* These take a socket or a header. */
#define qprover__is_raw(s) (qprover__uses.other_protocols && (s)->type == SOCK_RAW)
#define qprover__is_udp(s) (!qprover__uses.other_protocols || ((s)->type == SOCK_DGRAM && (s)->protocol == IPPROTO_UDP))

/* Whether the socket's local address includes this one. */
static bool qprover__listens_on(const struct qprover__socket *s, struct qprover__ip ip)
{
    if (!qprover__is_wildcard(s->local.ip))
        return qprover__same_ip(s->local.ip, ip);
    if (s->local.ip.is_v4)
        return ip.is_v4;
    return !ip.is_v4 || (qprover__is_udp(s) && !s->options->v6_only);
}

static bool qprover__is_bound_for(const struct qprover__socket *s, const struct qprover__header *header)
{
    return s->type == header->type && s->protocol == header->protocol && s->local.port == header->to.port
           && s->local.port && qprover__listens_on(s, header->to.ip);
}

/* A connected socket hears from its peer alone, unless it is a datagram ICMP socket. */
static bool qprover__takes(const struct qprover__socket *s, const struct qprover__header *header)
{
    if (!qprover__is_bound_for(s, header))
        return false;
    if (!qprover__is_wildcard(s->former_peer) && !header->to.ip.is_v4
        && !qprover__same_ip(s->former_peer, header->from.ip))
        qprover__unmodelled("a packet for an IPv6 socket that has been disconnected from another peer");
    if (!s->is_connected || !(qprover__is_udp(s) || qprover__is_raw(s)))
        return true;
    return qprover__same_ip(s->remote.ip, header->from.ip)
           && (qprover__is_raw(s) || !s->remote.port || s->remote.port == header->from.port);
}

/* Linux prefers an exact address, then a connection, then a socket for IPv4. */
static int qprover__rank(const struct qprover__socket *s)
{
    return 8 * !qprover__is_wildcard(s->local.ip) + 2 * s->is_connected + 2 * !!s->remote.port + (s->family == AF_INET);
}

/* Whether Linux's choice of it among others rests on a hash, or on the processor that it last ran on. */
static bool qprover__is_erratic(const struct qprover__socket *s)
{
    return s->options->reuse_port || s->has_been_disconnected;
}

/* The one socket that gets a packet which is for one, if any does. */
static struct qprover__socket *qprover__receiver(struct qprover__host *host, const struct qprover__header *header)
{
    struct qprover__socket *best = NULL;
    for (struct qprover__socket *s = host->sockets; s; s = s->next) {
        if (!qprover__takes(s, header))
            continue;
        if (best && (qprover__is_erratic(s) || qprover__is_erratic(best) || (s->is_connected && best->is_connected)))
            qprover__unmodelled("the choice among sockets that share a port");
        if (!best || qprover__rank(s) > qprover__rank(best))
            best = s;
    }
    return best;
}

/* What a packet counts for in a buffer depends on the device, so this is a generous guess. */
static size_t qprover__charge(const struct qprover__packet *packet) { return 2 * packet->size + 1280; }

/* Takes over the packet, which Linux would drop if the queue is full. */
static void qprover__enqueue(struct qprover__host *host, struct qprover__socket *s, struct qprover__packet *packet)
{
    struct qprover__packet **place = &s->queue;
    size_t used = qprover__charge(packet);
    for (; *place; place = &(*place)->next)
        used += qprover__charge(*place);
    if (s->queue && used > qprover__least((size_t)s->options->receive_buffer, 2 * qprover__BUFFER))
        qprover__unmodelled("a receive buffer that may be full");
    if (qprover__uses.stamps && s->options->stamp_option)
        packet->stamp = qprover__now();
    *place = packet;
    qprover__notify(host, s->file, EPOLLIN | EPOLLPRI | EPOLLRDNORM | EPOLLRDBAND);
}

/* ICMP_FILTER. A raw socket's packets start with the IP header under IPv4, but not under IPv6. */
static bool qprover__filters_out(const struct qprover__socket *s, const struct qprover__packet *packet)
{
    const uint32_t *blocked = s->options->blocked_types;
    if (!qprover__is_raw(s) || !packet->size || (s->family == AF_INET ? !*blocked : s->protocol != IPPROTO_ICMPV6))
        return false;
    size_t start = s->family == AF_INET ? (packet->data[0] & 15u) * 4 : 0;
    return start >= packet->size || blocked[packet->data[start] / 32] >> packet->data[start] % 32 & 1;
}

/* Gives a copy to each socket that takes it. */
static void qprover__deliver_to_all(struct qprover__host *host, const struct qprover__packet *packet)
{
    for (struct qprover__socket *s = host->sockets; s; s = s->next)
        if (qprover__takes(s, &packet->header) && !qprover__filters_out(s, packet))
            qprover__enqueue(host, s, qprover__new_packet(&packet->header, packet->data, packet->size));
}

/* Takes over a packet that has arrived for one of the host's own addresses. Returns whether its port is open. */
static bool qprover__deliver(struct qprover__host *host, struct qprover__packet *packet)
{
    const struct qprover__header *header = &packet->header;
    for (struct qprover__socket *s = host->sockets; qprover__uses.other_protocols && s; s = s->next)
        if (s->protocol == header->protocol && s->type != header->type && qprover__listens_on(s, header->to.ip))
            qprover__unmodelled("a packet for both a raw socket and a datagram socket");
    if (qprover__is_raw(header)) {
        qprover__deliver_to_all(host, packet);
        qprover__free_packet(packet);
        return true;
    }
    struct qprover__socket *s = qprover__receiver(host, header);
    if (s)
        qprover__enqueue(host, s, packet);
    else
        qprover__free_packet(packet);
    return s != NULL;
}

/* An ICMP error has come back, in place of this answer to a datagram. A socket that is not connected ignores it. */
static void qprover__refuse(struct qprover__host *host, const struct qprover__header *answer)
{
    struct qprover__socket *s = qprover__receiver(host, answer);
    if (s && (s->options->v4.queues_errors || s->options->v6.queues_errors))
        qprover__unmodelled("an entry in a socket's error queue");
    if (s && s->is_connected) {
        s->error = ECONNREFUSED;
        qprover__notify(host, s->file, EPOLLERR);
    }
}

/* ---- Packets that leave a socket or the host itself ---- */

/* The packets that the host has sent to itself. They arrive before the running call returns. */
static struct qprover__packet *qprover__looped;

static void qprover__take_packet(struct qprover__packet *packet);

/* Takes over the packet unless it is lost, and returns whether it has. */
static bool qprover__dispatch(struct qprover__packet *packet)
{
    if (qprover__is_local(packet->header.to.ip)) {
        struct qprover__packet **place = &qprover__looped;
        while (*place)
            place = &(*place)->next;
        *place = packet;
        return true;
    }
    int to = qprover__network(node_at)((uint32_t)packet->header.to.ip.low);
    if (!to)
        qprover__network(trace_packet)(packet, qprover__node, 0, qprover__FOREVER, 0);
    return to && qprover__network(carry)(packet, qprover__node, to);
}

static void qprover__dispatch_once(struct qprover__packet *packet)
{
    if (!qprover__dispatch(packet))
        qprover__free_packet(packet);
}

static void qprover__drain_loopback(void)
{
    while (qprover__looped)
        qprover__take_packet(qprover__take_first(&qprover__looped));
}

/* The packet goes back where it came from, as one of this kind. */
static void qprover__answer(struct qprover__packet *packet, enum qprover__kind kind)
{
    packet->header = qprover__turned_round(&packet->header);
    packet->transit.kind = kind;
    qprover__dispatch_once(packet);
}

static void qprover__count_datagram(const struct qprover__packet *packet)
{
    if (packet->header.to.ip.role == qprover__MULTICAST)
        qprover__unmodelled("multicast in a system");
    qprover__network(count)(1, packet->size);
}

/* The host's own sockets have got their copies. */
static void qprover__broadcast(struct qprover__packet *packet)
{
    if (!qprover__is_udp(&packet->header))
        qprover__unmodelled("an ICMP broadcast");
    bool leaves = (uint32_t)packet->header.to.ip.low >> 24 != 127;
    for (int to = 0; leaves && (to = qprover__network(node_after)(to));) {
        if (to == qprover__node)
            continue;
        struct qprover__packet *copy = qprover__new_packet(&packet->header, packet->data, packet->size);
        if (!qprover__network(carry)(copy, qprover__node, to))
            qprover__free_packet(copy);
    }
    qprover__free_packet(packet);
}

static void qprover__transmit(struct qprover__packet *packet, int family)
{
    (void)family;
    if (packet->header.to.ip.role == qprover__BROADCAST)
        qprover__broadcast(packet);
    else
        qprover__dispatch_once(packet);
    qprover__drain_loopback();
}

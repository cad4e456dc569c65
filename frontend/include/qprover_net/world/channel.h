/* ==== The world around the host ====
 *
 * ---- The lossy channel, and the peer behind it ---- */

/* The packet that the peer is answering. */
static const struct qprover__packet *qprover__request;

/* A stored witness names the line of each draw, so the lines of this header, which move, are not compared. */
#ifdef QPROVER_REPLAY
#define qprover_choose(name, argument, file, line, site) (int)qprover_replay(name, argument, NULL, 0)
#endif

/* The macros may name the program's variables, so they stand where no name of this header hides one. */
static bool qprover__is_lost(void) { return coin(QPROVER_NET_LOSS); }
static qprover__time qprover__round_trip(void) { return (qprover__time)(QPROVER_NET_RTT_MS) * 1000; }

#undef qprover_choose

static void qprover__transmit(struct qprover__packet *packet, int family)
{
    if (!qprover__is_lost()) {
        const struct qprover__packet *outer = qprover__request;
        union qprover__sockaddr to;
        qprover__write_address(&to, family, packet->header.to);
        qprover__request = packet;
        qprover_net_peer(packet->data, packet->size, &to.any);
        qprover__request = outer;
    }
    qprover__free_packet(packet);
}

void qprover_net_reply(const void *data, size_t size)
{
    if (!qprover__request)
        qprover__unmodelled("a reply from outside `qprover_net_peer`");
    if (qprover__is_lost())
        return;
    qprover__time delay = qprover__round_trip();
    if (delay < 0)
        qprover__unmodelled("a negative QPROVER_NET_RTT_MS");
    struct qprover__header header = qprover__turned_round(&qprover__request->header);
    struct qprover__packet *packet = qprover__new_packet(&header, data, size);
    if (delay)
        qprover__put_in_flight(packet, delay);
    else
        qprover__deliver(qprover__running, packet);
}

/* Moves the clock to the next thing that is due, and lets that happen. */
static void qprover__block(qprover__time *left)
{
    qprover__time most = qprover__in_flight ? qprover__sooner(*left, qprover__in_flight->due) : *left;
    qprover__time step = qprover__next_timer(qprover__running, most);
    if (step == qprover__FOREVER)
        qprover__hang();

    qprover__elapsed += (unsigned long long)step;
    named_reward("ms", step / 1000.0);
    for (struct qprover__packet *packet = qprover__in_flight; packet; packet = packet->next)
        packet->due -= step;
    while (qprover__in_flight && !qprover__in_flight->due)
        qprover__deliver(qprover__running, qprover__take_first(&qprover__in_flight));
    qprover__advance_timers(qprover__running, step);
    if (*left != qprover__FOREVER)
        *left -= step;
}

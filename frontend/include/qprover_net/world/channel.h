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
    qprover__launch(qprover__new_packet(&header, data, size), delay);
}

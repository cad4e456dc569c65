/* ---- The host as the network sees it, and the end of its process ---- */

/* What a property calls `exit_status`. */
int qprover__exit_status = -1;

void qprover__boot(int number, uint32_t address)
{
    qprover__node = number;
    qprover__running->v4.low = qprover__V4 | address;
}

/* Takes over a packet that is for this host. */
static void qprover__take_packet(struct qprover__packet *packet)
{
    if (packet->transit.kind > qprover__UNREACHABLE) {
        qprover__take_segment(packet);
    } else if (packet->transit.kind == qprover__UNREACHABLE) {
        qprover__take_error_message(packet);
    } else if (qprover__network(has_icmp) && packet->header.protocol == IPPROTO_ICMP) {
        qprover__take_icmp(packet);
    } else if (packet->header.to.ip.role == qprover__BROADCAST) {
        qprover__deliver_to_all(qprover__running, packet);
        qprover__free_packet(packet);
    } else {
        struct qprover__socket *s = qprover__receiver(qprover__running, &packet->header);
        if (s)
            qprover__enqueue(qprover__running, s, packet);
        else
            qprover__answer(packet, qprover__UNREACHABLE);
    }
}

/* The same for one from another host, whose addresses have the roles that they had there. */
void qprover__arrive(struct qprover__packet *packet)
{
    packet->header.from.ip.role = qprover__REMOTE;
    if (packet->header.to.ip.role != qprover__BROADCAST)
        packet->header.to.ip.role = qprover__OWN;
    qprover__take_packet(packet);
}

qprover__time qprover__next_due(qprover__time most) { return qprover__next_timer(qprover__running, most); }
bool qprover__has_timers(void) { return qprover__running->timers != NULL; }

/* Time passes. Returns whether a timer may end a wait. */
bool qprover__elapse(qprover__time step)
{
    bool is_due = qprover__next_timer(qprover__running, qprover__FOREVER) == step;
    qprover__elapsed += (unsigned long long)step;
    if (is_due)
        qprover__network(trace)(qprover__TIMER, qprover__node, 0);
    qprover__advance_timers(qprover__running, step);
    return is_due;
}

/* Just the network has the time that is left meanwhile, so that it tells no states apart twice. */
static void qprover__block(qprover__time *left)
{
    qprover__time most = *left;
    *left = 0;
    *left = qprover__network(suspend)(qprover__node, most);
    if (!*left)
        qprover__network(trace)(qprover__TIME_IS_UP, qprover__node, 0);
}

/* `_exit`, or death by a signal. */
void qprover__terminate(int status)
{
    qprover__network(trace)(qprover__EXIT, qprover__node, status);
    qprover__exit_status = status;
    qprover__network(note_exit)(qprover__node);
    qprover__set_alarm(0, 0);
    while (qprover__running->process.descriptors)
        qprover__remove_entry(qprover__running->process.descriptors->number);
    qprover__network(retire)(qprover__node);
}

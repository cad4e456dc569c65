/* ---- Packets ---- */

/* Linux's default. */
enum { qprover__TTL = 64 };

static struct qprover__packet *qprover__new_packet(const struct qprover__header *header, const void *data, size_t size)
{
    struct qprover__packet *packet = calloc(1, sizeof *packet);
    unsigned char *copy = qprover__new_bytes(size);
    qprover__copy(copy, data, size);
    packet->header = *header;
    packet->data = copy;
    packet->size = size;
    return packet;
}

static void qprover__free_packet(struct qprover__packet *packet)
{
    free(packet->data);
    free(packet);
}

static void qprover__extend_packet(struct qprover__packet *packet, const void *data, size_t size)
{
    unsigned char *longer = qprover__new_bytes(packet->size + size);
    qprover__copy(longer, packet->data, packet->size);
    qprover__copy(longer + packet->size, data, size);
    free(packet->data);
    packet->data = longer;
    packet->size += size;
}

/* The header of a packet that answers this one. */
static struct qprover__header qprover__turned_round(const struct qprover__header *header)
{
    return (struct qprover__header){header->to, header->from, header->type, header->protocol, qprover__TTL, 0};
}

/* Takes over a packet, which is to be due after this delay, and after others that are due then. Returns how many come
 * before it. */
static int qprover__put_in_flight(struct qprover__packet *packet, qprover__time delay)
{
    struct qprover__packet **place = &qprover__in_flight;
    int ahead = 0;
    for (; *place && (*place)->due <= delay; place = &(*place)->next)
        ahead++;
    packet->next = *place;
    packet->due = delay;
    *place = packet;
    return ahead;
}

/* Takes the first packet of a list off it. */
static struct qprover__packet *qprover__take_first(struct qprover__packet **list)
{
    struct qprover__packet *first = *list;
    *list = first->next;
    first->next = NULL;
    return first;
}

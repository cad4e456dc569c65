/* ---- ICMP, as a host takes it ----
 *
 * A packet has the bytes of its message. Its header has the type SOCK_DGRAM if a kernel has set the checksum. */

enum {
    qprover__IP_HEADER = 20,
    /* That of ICMP, and that of UDP. */
    qprover__SHORT_HEADER = 8,
    /* An error has at most so many bytes, with its IP header. */
    qprover__LARGEST_ERROR = 576,
    qprover__ECHO_REPLY = 0,
    qprover__DESTINATION_UNREACHABLE = 3,
    qprover__PORT_UNREACHABLE = 3,
    qprover__ECHO_REQUEST = 8
};

static void qprover__put_halfword(unsigned char *to, size_t value)
{
    to[0] = (unsigned char)(value >> 8);
    to[1] = (unsigned char)value;
}

/* The Internet checksum of the bytes, with `sum` added. It is 0 for bytes that hold their own. */
static unsigned qprover__checksum(const unsigned char *data, size_t size, uint32_t sum)
{
    for (size_t i = 0; i < size; i++)
        sum += (uint32_t)data[i] << (i % 2 ? 0 : 8);
    sum = (sum >> 16) + (sum & 0xffff);
    return ~(sum + (sum >> 16)) & 0xffff;
}

/* The bytes are zeros. Its identification and its flags stay so. */
static void qprover__put_ip_header(unsigned char *to, const struct qprover__header *header, size_t size)
{
    to[0] = 0x45;
    to[1] = (unsigned char)header->tos;
    qprover__put_halfword(to + 2, qprover__IP_HEADER + size);
    to[8] = (unsigned char)header->ttl;
    to[9] = (unsigned char)header->protocol;
    qprover__put_halfword(to + 12, (size_t)(header->from.ip.low >> 16));
    qprover__put_halfword(to + 14, (size_t)header->from.ip.low);
    qprover__put_halfword(to + 16, (size_t)(header->to.ip.low >> 16));
    qprover__put_halfword(to + 18, (size_t)header->to.ip.low);
    qprover__put_halfword(to + 10, qprover__checksum(to, qprover__IP_HEADER, 0));
}

static bool qprover__has_raw_socket(void)
{
    const struct qprover__socket *s = qprover__running->sockets;
    while (s && !qprover__is_raw(s))
        s = s->next;
    return qprover__uses.other_protocols && s;
}

/* Gives each raw socket the message, after an IP header. */
static void qprover__show_raw_sockets(struct qprover__header header, const unsigned char *message, size_t size)
{
    struct qprover__packet packet = {.data = qprover__new_bytes(qprover__IP_HEADER + size),
                                     .size = qprover__IP_HEADER + size};
    header.type = SOCK_RAW;
    header.protocol = IPPROTO_ICMP;
    header.from.port = 0;
    header.to.port = IPPROTO_ICMP;
    packet.header = header;
    qprover__put_ip_header(packet.data, &header, size);
    qprover__copy(packet.data + qprover__IP_HEADER, message, size);
    qprover__deliver_to_all(qprover__running, &packet);
    free(packet.data);
}

/* The message of an error quotes the datagram, with its headers. */
static void qprover__show_error(const struct qprover__packet *error)
{
    enum { ip = qprover__SHORT_HEADER, udp = ip + qprover__IP_HEADER, payload = udp + qprover__SHORT_HEADER };
    struct qprover__header quoted = qprover__turned_round(&error->header);
    size_t length = qprover__SHORT_HEADER + error->size;
    size_t size = qprover__least(payload + error->size, qprover__LARGEST_ERROR - qprover__IP_HEADER);
    unsigned char *message = qprover__new_bytes(payload + error->size);
    message[0] = qprover__DESTINATION_UNREACHABLE;
    message[1] = qprover__PORT_UNREACHABLE;
    qprover__put_ip_header(message + ip, &quoted, length);
    qprover__put_halfword(message + udp, quoted.from.port);
    qprover__put_halfword(message + udp + 2, quoted.to.port);
    qprover__put_halfword(message + udp + 4, length);
    qprover__copy(message + payload, error->data, error->size);
    /* UDP's checksum starts with the two addresses. */
    unsigned sum = qprover__checksum(message + udp - 8, 8 + length, (uint32_t)length + IPPROTO_UDP);
    qprover__put_halfword(message + udp + 6, sum ? sum : 0xffff);
    qprover__put_halfword(message + 2, qprover__checksum(message, size, 0));
    qprover__show_raw_sockets(error->header, message, size);
    free(message);
}

/* Each of these two takes over its packet. */
static void qprover__take_error_message(struct qprover__packet *packet)
{
    if (qprover__has_raw_socket())
        qprover__show_error(packet);
    qprover__refuse(qprover__running, &packet->header);
    qprover__free_packet(packet);
}

static void qprover__take_icmp(struct qprover__packet *packet)
{
    struct qprover__header *header = &packet->header;
    if (qprover__has_raw_socket())
        qprover__show_raw_sockets(*header, packet->data, packet->size);
    if (packet->size < qprover__SHORT_HEADER
        || (header->type == SOCK_RAW && qprover__checksum(packet->data, packet->size, 0))) {
        qprover__free_packet(packet);
        return;
    }
    header->type = SOCK_DGRAM;
    header->from.port = header->to.port = 0;
    if (packet->data[0] == qprover__ECHO_REQUEST) {
        int tos = header->tos;
        packet->data[0] = qprover__ECHO_REPLY;
        qprover__seal_icmp(packet);
        *header = qprover__turned_round(header);
        header->tos = tos;
        qprover__dispatch_once(packet);
        return;
    }
    if (packet->data[0] != qprover__ECHO_REPLY)
        qprover__unmodelled("an ICMP message from a program that is no echo");
    header->to.port = (unsigned)packet->data[4] << 8 | packet->data[5];
    struct qprover__socket *s = qprover__uses.other_protocols ? qprover__receiver(qprover__running, header) : NULL;
    if (s)
        qprover__enqueue(qprover__running, s, packet);
    else
        qprover__free_packet(packet);
}

/* ---- Ancillary data ---- */

/* Adds an item to the program's buffer, of which `used` bytes are filled. Returns how many are then. */
static size_t qprover__put_item(struct msghdr *message, size_t used, int level, int type, const void *data, size_t size)
{
    size_t room = message->msg_control ? message->msg_controllen - used : 0;
    struct cmsghdr header;
    if (room < CMSG_LEN(size))
        message->msg_flags |= MSG_CTRUNC;
    if (room < sizeof header)
        return used;
    size_t given = qprover__least(size, room - CMSG_LEN(0));
    memset(&header, 0, sizeof header);
    header.cmsg_len = CMSG_LEN(given);
    header.cmsg_level = level;
    header.cmsg_type = type;
    memcpy((char *)message->msg_control + used, &header, sizeof header);
    memcpy((char *)message->msg_control + used + CMSG_LEN(0), data, given);
    return used + qprover__least(CMSG_SPACE(size), room);
}

static size_t qprover__put_stamp(struct msghdr *message, int option, unsigned long long stamp)
{
    /* Both forms are a pair of `time_t`. */
    time_t pair[] = {(time_t)(stamp / 1000000),
                     (time_t)(stamp % 1000000) * (option == qprover__SO_TIMESTAMP ? 1 : 1000)};
    if (!stamp)
        qprover__unmodelled("the time stamp of a packet that arrived before SO_TIMESTAMP was set");
    return qprover__put_item(message, 0, SOL_SOCKET, option, pair, sizeof pair);
}

/* Gives the program what the socket's options ask for, in Linux's order. */
static void qprover__give_ancillary(const struct qprover__socket *s, const struct qprover__packet *packet,
                                    struct msghdr *message)
{
    const struct qprover__options *options = s->options;
    struct qprover__header header = packet->header;
    size_t used = 0;
    if (qprover__uses.stamps && options->stamp_option)
        used = qprover__put_stamp(message, options->stamp_option, packet->stamp);
    if (options->v6.wants_destination || options->v4.wants_destination) {
        int interface =
            header.to.ip.role == qprover__LOOPBACK ? qprover__LOOPBACK_INTERFACE : qprover__ETHERNET_INTERFACE;
        uint32_t to = (uint32_t)header.to.ip.low;
        uint32_t local = qprover__is_local(header.to.ip) ? to : (uint32_t)qprover__running->v4.low;
        struct qprover__in_pktinfo v4 = {interface, {htonl(local)}, {htonl(to)}};
        struct qprover__in6_pktinfo v6 = {.interface = interface};
        qprover__to_in6_addr(&v6.address, header.to.ip);
        if (options->v6.wants_destination)
            used = qprover__put_item(message, used, IPPROTO_IPV6, IPV6_PKTINFO, &v6, sizeof v6);
        if (options->v4.wants_destination && header.to.ip.is_v4)
            used = qprover__put_item(message, used, IPPROTO_IP, IP_PKTINFO, &v4, sizeof v4);
    }
    if (header.to.ip.is_v4) {
        unsigned char tos = (unsigned char)header.tos;
        if (options->v4.wants_ttl)
            used = qprover__put_item(message, used, IPPROTO_IP, IP_TTL, &header.ttl, sizeof header.ttl);
        if (options->v4.wants_tos)
            used = qprover__put_item(message, used, IPPROTO_IP, IP_TOS, &tos, sizeof tos);
    } else {
        if (options->v6.wants_ttl)
            used = qprover__put_item(message, used, IPPROTO_IPV6, IPV6_HOPLIMIT, &header.ttl, sizeof header.ttl);
        if (options->v6.wants_tos)
            used = qprover__put_item(message, used, IPPROTO_IPV6, IPV6_TCLASS, &header.tos, sizeof header.tos);
        if (options->wants_old_hop_limit)
            used = qprover__put_item(message, used, IPPROTO_IPV6, IPV6_2292HOPLIMIT, &header.ttl, sizeof header.ttl);
    }
    message->msg_controllen = used;
}

/* Sets the source that IP_PKTINFO or IPV6_PKTINFO asks for. Returns whether the model covers it. */
static bool qprover__take_source(struct qprover__header *header, struct qprover__ip source, int interface)
{
    bool is_loopback = header->to.ip.role == qprover__LOOPBACK;
    if (interface && interface != (is_loopback ? qprover__LOOPBACK_INTERFACE : qprover__ETHERNET_INTERFACE))
        return false;
    if (qprover__is_wildcard(source) && !header->to.ip.is_v4)
        return true;
    header->from.ip = source;
    return qprover__is_wildcard(source) || qprover__is_local(source);
}

/* Applies an item to a packet that is being sent. Returns whether the model covers it. */
static bool qprover__take_item(struct qprover__header *header, const struct cmsghdr *item, const char *data)
{
    size_t size = item->cmsg_len - CMSG_LEN(0);
    bool is_v4 = header->to.ip.is_v4, is_own_level = item->cmsg_level == (is_v4 ? IPPROTO_IP : IPPROTO_IPV6);
    struct qprover__in_pktinfo v4;
    struct qprover__in6_pktinfo v6;
    struct qprover__ip source;
    int value;
    if (is_v4 && is_own_level && item->cmsg_type == IP_PKTINFO && size == sizeof v4) {
        memcpy(&v4, data, sizeof v4);
        source = qprover__ipv4(ntohl(v4.local.s_addr));
        return qprover__take_source(header, source, v4.interface);
    }
    if (!is_v4 && is_own_level && item->cmsg_type == IPV6_PKTINFO && size == sizeof v6) {
        memcpy(&v6, data, sizeof v6);
        source = qprover__from_in6_addr(&v6.address);
        return qprover__take_source(header, source, v6.interface);
    }
    if (!is_own_level || size != sizeof value)
        return false;
    memcpy(&value, data, sizeof value);
    if (item->cmsg_type == (is_v4 ? IP_TTL : IPV6_HOPLIMIT) && value >= 1 && value <= 255)
        header->ttl = value;
    else if (item->cmsg_type == (is_v4 ? IP_TOS : IPV6_TCLASS) && value >= 0 && value <= 255)
        header->tos = value;
    else
        return false;
    return true;
}

static void qprover__take_ancillary(struct qprover__header *header, const char *control, size_t size)
{
    struct cmsghdr item;
    for (size_t at = 0; at + sizeof item <= size; at += CMSG_SPACE(item.cmsg_len - CMSG_LEN(0))) {
        memcpy(&item, control + at, sizeof item);
        if (item.cmsg_len < sizeof item || item.cmsg_len > size - at
            || !qprover__take_item(header, &item, control + at + CMSG_LEN(0)))
            qprover__unmodelled("this ancillary data");
    }
}

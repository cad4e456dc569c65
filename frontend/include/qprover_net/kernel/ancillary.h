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
    time_t pair[] = {(time_t)(stamp / 1000000), (time_t)(stamp % 1000000) * (option == qprover__SO_TIMESTAMP ? 1 : 1000)};
    if (!stamp)
        qprover__unmodelled("the time stamp of a packet that arrived before SO_TIMESTAMP was set");
    return qprover__put_item(message, 0, SOL_SOCKET, option, pair, sizeof pair);
}

/* Gives the program what the socket's options ask for, in Linux's order. */
static void qprover__give_ancillary(const struct qprover__socket *s, const struct qprover__packet *packet,
                                    struct msghdr *message)
{
    const struct qprover__options *options = &s->options;
    size_t used = qprover__stamps_packets && s->stamp_option ? qprover__put_stamp(message, s->stamp_option, packet->stamp) : 0;
    if (options->v6.wants_destination || options->v4.wants_destination) {
        enum qprover__role role = qprover__role_of(qprover__running, &packet->to.ip);
        int interface = role == qprover__LOOPBACK ? qprover__LOOPBACK_INTERFACE : qprover__ETHERNET_INTERFACE;
        uint32_t to = packet->to.ip.word[3], local = qprover__is_local(role) ? to : qprover__running->v4.word[3];
        struct qprover__in_pktinfo v4 = {interface, {htonl(local)}, {htonl(to)}};
        struct qprover__in6_pktinfo v6 = {.interface = interface};
        qprover__to_in6_addr(&v6.address, &packet->to.ip);
        if (options->v6.wants_destination)
            used = qprover__put_item(message, used, IPPROTO_IPV6, IPV6_PKTINFO, &v6, sizeof v6);
        if (options->v4.wants_destination && qprover__is_v4(&packet->to.ip))
            used = qprover__put_item(message, used, IPPROTO_IP, IP_PKTINFO, &v4, sizeof v4);
    }
    if (qprover__is_v4(&packet->to.ip)) {
        unsigned char tos = (unsigned char)packet->tos;
        if (options->v4.wants_ttl)
            used = qprover__put_item(message, used, IPPROTO_IP, IP_TTL, &packet->ttl, sizeof packet->ttl);
        if (options->v4.wants_tos)
            used = qprover__put_item(message, used, IPPROTO_IP, IP_TOS, &tos, sizeof tos);
    } else {
        if (options->v6.wants_ttl)
            used = qprover__put_item(message, used, IPPROTO_IPV6, IPV6_HOPLIMIT, &packet->ttl, sizeof packet->ttl);
        if (options->v6.wants_tos)
            used = qprover__put_item(message, used, IPPROTO_IPV6, IPV6_TCLASS, &packet->tos, sizeof packet->tos);
        if (options->wants_old_hop_limit)
            used = qprover__put_item(message, used, IPPROTO_IPV6, IPV6_2292HOPLIMIT, &packet->ttl, sizeof packet->ttl);
    }
    message->msg_controllen = used;
}

/* Sets the source that IP_PKTINFO or IPV6_PKTINFO asks for. Returns whether the model covers it. */
static bool qprover__take_source(struct qprover__packet *packet, const struct qprover__ip *source, int interface)
{
    bool is_loopback = qprover__role_of(qprover__running, &packet->to.ip) == qprover__LOOPBACK;
    if (interface && interface != (is_loopback ? qprover__LOOPBACK_INTERFACE : qprover__ETHERNET_INTERFACE))
        return false;
    if (qprover__is_wildcard(source) && !qprover__is_v4(&packet->to.ip))
        return true;
    packet->from.ip = *source;
    return qprover__is_wildcard(source) || qprover__is_local(qprover__role_of(qprover__running, source));
}

/* Applies an item to a packet that is being sent. Returns whether the model covers it. */
static bool qprover__take_item(struct qprover__packet *packet, const struct cmsghdr *header, const char *data)
{
    size_t size = header->cmsg_len - CMSG_LEN(0);
    bool is_v4 = qprover__is_v4(&packet->to.ip), is_own_level = header->cmsg_level == (is_v4 ? IPPROTO_IP : IPPROTO_IPV6);
    struct qprover__in_pktinfo v4;
    struct qprover__in6_pktinfo v6;
    struct qprover__ip source;
    int value;
    if (is_v4 && is_own_level && header->cmsg_type == IP_PKTINFO && size == sizeof v4) {
        memcpy(&v4, data, sizeof v4);
        qprover__set_ip(&source, true, ntohl(v4.local.s_addr));
        return qprover__take_source(packet, &source, v4.interface);
    }
    if (!is_v4 && is_own_level && header->cmsg_type == IPV6_PKTINFO && size == sizeof v6) {
        memcpy(&v6, data, sizeof v6);
        qprover__from_in6_addr(&source, &v6.address);
        return qprover__take_source(packet, &source, v6.interface);
    }
    if (!is_own_level || size != sizeof value)
        return false;
    memcpy(&value, data, sizeof value);
    if (header->cmsg_type == (is_v4 ? IP_TTL : IPV6_HOPLIMIT) && value >= 1 && value <= 255)
        packet->ttl = value;
    else if (header->cmsg_type == (is_v4 ? IP_TOS : IPV6_TCLASS) && value >= 0 && value <= 255)
        packet->tos = value;
    else
        return false;
    return true;
}

static void qprover__take_ancillary(struct qprover__packet *packet, const char *control, size_t size)
{
    struct cmsghdr header;
    for (size_t at = 0; at + sizeof header <= size; at += CMSG_SPACE(header.cmsg_len - CMSG_LEN(0))) {
        memcpy(&header, control + at, sizeof header);
        if (header.cmsg_len < sizeof header || header.cmsg_len > size - at
            || !qprover__take_item(packet, &header, control + at + CMSG_LEN(0)))
            qprover__unmodelled("this ancillary data");
    }
}

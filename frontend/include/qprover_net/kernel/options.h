/* ---- Socket options ---- */

/* An option that is an integer. */
struct qprover__option {
    int level, name;
    /* Its place in `qprover__options`. */
    unsigned char offset;
    /* The values that it takes. If both are 0 it takes any, and keeps whether that is 0. */
    int least, most;
};

#define qprover__flag(level, name, member) {level, name, offsetof(struct qprover__options, member), 0, 0}
#define qprover__range(level, name, member, least, most) \
    {level, name, offsetof(struct qprover__options, member), least, most}
#define qprover__number(level, name, member) qprover__range(level, name, member, INT32_MIN, INT32_MAX)

static const struct qprover__option qprover__integer_options[] = {
    qprover__flag(SOL_SOCKET, SO_REUSEADDR, reuse_address),
    qprover__flag(SOL_SOCKET, SO_BROADCAST, broadcast),
    qprover__number(SOL_SOCKET, SO_RCVBUF, receive_buffer),
    qprover__number(SOL_SOCKET, SO_SNDBUF, send_buffer),
    qprover__flag(SOL_SOCKET, qprover__SO_REUSEPORT, reuse_port),
    qprover__flag(SOL_SOCKET, SO_DONTROUTE, dont_route),
    qprover__flag(SOL_SOCKET, SO_KEEPALIVE, keep_alive),
    qprover__flag(SOL_SOCKET, SO_OOBINLINE, out_of_band),
    qprover__flag(SOL_SOCKET, qprover__SO_DEBUG, debug),
    qprover__flag(SOL_SOCKET, qprover__SO_NO_CHECK, no_check),
    qprover__number(SOL_SOCKET, qprover__SO_PRIORITY, priority),
    qprover__number(SOL_SOCKET, qprover__SO_MARK, mark),
    qprover__number(SOL_SOCKET, SO_RCVLOWAT, low_water),
    qprover__number(IPPROTO_IP, IP_TOS, v4.tos),
    qprover__range(IPPROTO_IP, IP_TTL, v4.ttl, -1, 255),
    qprover__range(IPPROTO_IP, IP_MULTICAST_TTL, v4.multicast_ttl, -1, 255),
    qprover__flag(IPPROTO_IP, IP_MULTICAST_LOOP, v4.multicast_loop),
    qprover__range(IPPROTO_IP, IP_MTU_DISCOVER, v4.mtu_discovery, 0, 5),
    qprover__flag(IPPROTO_IP, IP_RECVERR, v4.queues_errors),
    qprover__flag(IPPROTO_IP, IP_PKTINFO, v4.wants_destination),
    qprover__flag(IPPROTO_IP, IP_RECVTTL, v4.wants_ttl),
    qprover__flag(IPPROTO_IP, IP_RECVTOS, v4.wants_tos),
    qprover__flag(IPPROTO_IP, IP_RECVOPTS, wants_ip_options),
    qprover__flag(IPPROTO_IP, IP_RETOPTS, returns_ip_options),
    qprover__flag(IPPROTO_IP, IP_HDRINCL, header_included),
    qprover__flag(IPPROTO_IPV6, IPV6_V6ONLY, v6_only),
    qprover__range(IPPROTO_IPV6, IPV6_TCLASS, v6.tos, -1, 255),
    qprover__range(IPPROTO_IPV6, IPV6_UNICAST_HOPS, v6.ttl, -1, 255),
    qprover__range(IPPROTO_IPV6, IPV6_MULTICAST_HOPS, v6.multicast_ttl, -1, 255),
    qprover__range(IPPROTO_IPV6, IPV6_MULTICAST_LOOP, v6.multicast_loop, 0, 1),
    qprover__range(IPPROTO_IPV6, IPV6_MTU_DISCOVER, v6.mtu_discovery, 0, 5),
    qprover__flag(IPPROTO_IPV6, IPV6_DONTFRAG, dont_fragment),
    qprover__flag(IPPROTO_IPV6, IPV6_RECVERR, v6.queues_errors),
    qprover__flag(IPPROTO_IPV6, IPV6_RECVPKTINFO, v6.wants_destination),
    qprover__flag(IPPROTO_IPV6, IPV6_RECVHOPLIMIT, v6.wants_ttl),
    qprover__flag(IPPROTO_IPV6, IPV6_RECVTCLASS, v6.wants_tos),
    qprover__flag(IPPROTO_IPV6, IPV6_2292HOPLIMIT, wants_old_hop_limit),
    qprover__flag(IPPROTO_UDP, qprover__UDP_CORK, cork),
    qprover__in_node(qprover__flag(IPPROTO_TCP, TCP_NODELAY, no_delay),)
};

static const struct qprover__option *qprover__integer_option(int level, int name)
{
    for (size_t i = 0; i < sizeof qprover__integer_options / sizeof *qprover__integer_options; i++)
        if (qprover__integer_options[i].name == name && qprover__integer_options[i].level == level)
            return &qprover__integer_options[i];
    return NULL;
}

static int *qprover__option_value(struct qprover__socket *s, const struct qprover__option *option)
{
    return (int *)((char *)s->options + option->offset);
}

static bool qprover__has_level(const struct qprover__socket *s, int level)
{
    if (level == SOL_SOCKET || (level == IPPROTO_IPV6 && s->family == AF_INET6))
        return true;
    qprover__if_stream(s, level == IPPROTO_IP || level == IPPROTO_TCP);
    if (s->type == SOCK_RAW && s->family == AF_INET6)
        return level == qprover__SOL_RAW || level == IPPROTO_ICMPV6;
    return level == IPPROTO_IP
           || (s->type == SOCK_RAW ? level == qprover__SOL_RAW : level == IPPROTO_UDP && qprover__is_udp(s));
}

static bool qprover__is_stamp_option(int level, int name)
{
    return level == SOL_SOCKET && (name == qprover__SO_TIMESTAMP || name == qprover__SO_TIMESTAMPNS);
}

/* Linux doubles the size of a buffer, for its own needs. */
static int qprover__buffer_size(int asked, int least)
{
    return asked < 0 || asked > INT32_MAX / 2 ? INT32_MAX : 2 * asked < least ? least : 2 * asked;
}

static int qprover__set_integer(struct qprover__socket *s, const struct qprover__option *option, int value)
{
    struct qprover__options *all = s->options;
    int *place = qprover__option_value(s, option);
    if (!option->least && !option->most)
        value = value != 0;
    else if (value < option->least || value > option->most)
        return -EINVAL;
    if ((place == &all->v4.ttl && !value) || (place == &all->v6_only && s->local.port))
        return -EINVAL;
    if (place == &all->low_water && value != 1 && qprover__is_stream(s))
        qprover__unmodelled("SO_RCVLOWAT on a stream");
    if (place == &all->header_included && s->type != SOCK_RAW)
        return -ENOPROTOOPT;
    if ((place == &all->v4.wants_destination || place == &all->v6.wants_destination) && value > *place && s->queue)
        qprover__unmodelled("the interface of a packet that arrived before it was asked for");

    if (place == &all->receive_buffer)
        value = qprover__buffer_size(value, 2304);
    else if (place == &all->send_buffer)
        value = qprover__buffer_size(value, 4608);
    else if (place == &all->low_water)
        value = value < 0 ? INT32_MAX : value ? value : 1;
    else if (value == -1 && (place == &all->v4.multicast_ttl || place == &all->v6.multicast_ttl))
        value = 1;
    else if (value == -1 && place == &all->v6.tos)
        value = 0;
    else if (place == &all->v4.tos && (value &= 255) != *place)
        all->priority = "\0\2\6\4"[value >> 3 & 3];
    *place = value;
    if (place == &all->send_buffer)
        qprover__notify(qprover__running, s->file, qprover__WRITABLE);
    if (qprover__uses.corking && place == &all->cork && !value)
        qprover__uncork(s);
    return 0;
}

static int qprover__set_timeout(qprover__time *timeout, const void *value, socklen_t size)
{
    struct timeval given;
    if (size < sizeof given)
        return -EINVAL;
    memcpy(&given, value, sizeof given);
    given = (struct timeval){qprover__known(given.tv_sec), qprover__known(given.tv_usec)};
    if (given.tv_usec < 0 || given.tv_usec >= 1000000)
        return -EDOM;
    *timeout = given.tv_sec < 0 ? 0 : given.tv_sec || given.tv_usec ? qprover__from_timeval(&given) : qprover__FOREVER;
    return 0;
}

/* Multicast goes by "eth0", which a program names by its index or its address, or leaves to the host. */
static void qprover__require_ethernet(int interface, uint32_t address)
{
    if (interface ? interface != qprover__ETHERNET_INTERFACE : address && address != (uint32_t)qprover__running->v4.low)
        qprover__unmodelled("multicast on another interface");
}

static int qprover__set_membership(struct qprover__socket *s, struct qprover__ip group, bool joins)
{
    bool is_member = qprover__same_ip(s->options->group, group);
    if (group.role != qprover__MULTICAST)
        return joins || !group.is_v4 ? -EINVAL : -EADDRNOTAVAIL;
    if (joins == is_member)
        return joins ? -EADDRINUSE : -EADDRNOTAVAIL;
    if (joins && !qprover__is_wildcard(s->options->group))
        qprover__unmodelled("a second multicast group on one socket");
    s->options->group = joins ? group : qprover__wildcard(false);
    return 0;
}

/* The options that are structures or text. */
static int qprover__set_structure(struct qprover__socket *s, int level, int name, const void *value, socklen_t size)
{
    union {
        int integer;
        char device[sizeof "eth0"];
        struct linger linger;
        struct qprover__ip_mreqn v4;
        struct ipv6_mreq v6;
        uint32_t blocked_types[8];
    } given;
    struct qprover__ip group;
    size_t copied = qprover__least(size, sizeof given);
    memset(&given, 0, sizeof given);
    qprover__copy(&given, value, copied);
    bool is_icmp_level = s->family == AF_INET ? level == qprover__SOL_RAW : level == IPPROTO_ICMPV6;
    bool is_icmp = s->protocol == (s->family == AF_INET ? (int)IPPROTO_ICMP : (int)IPPROTO_ICMPV6);

    if (level == SOL_SOCKET && name == SO_LINGER) {
        if (size < sizeof given.linger)
            return -EINVAL;
        if (given.linger.l_onoff && given.linger.l_linger < 0)
            qprover__unmodelled("a negative SO_LINGER");
        s->options->linger.l_onoff = given.linger.l_onoff != 0;
        if (given.linger.l_onoff)
            s->options->linger.l_linger = given.linger.l_linger;
    } else if (level == SOL_SOCKET && name == qprover__SO_BINDTODEVICE) {
        s->options->is_bound_to_device = given.device[0] != 0;
        if (s->options->is_bound_to_device && memcmp(given.device, "eth0", sizeof given.device))
            qprover__unmodelled("SO_BINDTODEVICE with another device than eth0");
    } else if (level == IPPROTO_IP && name == IP_MULTICAST_IF) {
        if (size < sizeof given.v4.group)
            return -EINVAL;
        qprover__require_ethernet(
            size < sizeof given.v4 ? 0 : given.v4.interface,
            ntohl(size < 2 * sizeof given.v4.group ? given.v4.group.s_addr : given.v4.local.s_addr));
    } else if (level == IPPROTO_IPV6 && name == IPV6_MULTICAST_IF) {
        if (size < sizeof given.integer)
            return -EINVAL;
        qprover__require_ethernet(given.integer, 0);
    } else if (level == IPPROTO_IP && (name == IP_ADD_MEMBERSHIP || name == IP_DROP_MEMBERSHIP)) {
        if (size < 2 * sizeof given.v4.group)
            return -EINVAL;
        qprover__require_ethernet(size < sizeof given.v4 ? 0 : given.v4.interface, ntohl(given.v4.local.s_addr));
        group = qprover__ipv4(ntohl(given.v4.group.s_addr));
        return qprover__set_membership(s, group, name == IP_ADD_MEMBERSHIP);
    } else if (level == IPPROTO_IPV6 && (name == IPV6_JOIN_GROUP || name == IPV6_LEAVE_GROUP)) {
        group = qprover__from_in6_addr(&given.v6.ipv6mr_multiaddr);
        if (size < sizeof given.v6 || group.is_v4)
            return -EINVAL;
        qprover__require_ethernet((int)given.v6.ipv6mr_interface, 0);
        return qprover__set_membership(s, group, name == IPV6_JOIN_GROUP);
    } else if (is_icmp_level && name == qprover__ICMP_FILTER) {
        if (!is_icmp)
            return -EOPNOTSUPP;
        memcpy(s->options->blocked_types, given.blocked_types,
               s->family == AF_INET ? qprover__least(copied, 4) : copied);
    } else if (!(is_icmp && s->family == AF_INET6 && level == qprover__SOL_RAW && name == IPV6_CHECKSUM
                 && given.integer == 2)) {
        /* That checksum is the one that ICMPv6 has anyway. */
        qprover__unmodelled("this socket option");
    }
    return 0;
}

static bool qprover__is_read_only(int name)
{
    return name == SO_TYPE || name == SO_ERROR || name == SO_ACCEPTCONN || name == SO_SNDLOWAT
           || name == qprover__SO_PROTOCOL || name == qprover__SO_DOMAIN;
}

/* The socket may be gone afterwards. */
static int qprover__set_option(struct qprover__socket *s, int level, int name, const void *value, socklen_t size)
{
    if ((int)size < 0)
        return -EINVAL;
    if (!qprover__has_level(s, level))
        return -ENOPROTOOPT;
    if (level == SOL_SOCKET && size < sizeof(int) && name != qprover__SO_BINDTODEVICE)
        return -EINVAL;
    if (level == SOL_SOCKET && (name == SO_RCVTIMEO || name == SO_SNDTIMEO))
        return qprover__set_timeout(name == SO_RCVTIMEO ? &s->options->receive_timeout : &s->options->send_timeout,
                                    value, size);
    if (level == SOL_SOCKET && (name < 0 || name > qprover__SO_LAST || qprover__is_read_only(name)))
        return -ENOPROTOOPT;
    const struct qprover__option *option = qprover__integer_option(level, name);
    if (!option && !qprover__is_stamp_option(level, name))
        return qprover__set_structure(s, level, name, value, size);

    int integer;
    if (size >= sizeof integer)
        memcpy(&integer, value, sizeof integer);
    else if (level == IPPROTO_IP && size)
        integer = *(const unsigned char *)value;
    else if (level == IPPROTO_IP || name == IPV6_DONTFRAG)
        return qprover__unmodelled("a socket option with no value"), 0;
    else
        return -EINVAL;
    if (option)
        return qprover__set_integer(s, option, integer);
    s->options->stamp_option = integer ? name : 0;
    return 0;
}

static int qprover__get_integer(struct qprover__socket *s, int level, int name)
{
    const struct qprover__option *option = qprover__integer_option(level, name);
    if (option) {
        const int *place = qprover__option_value(s, option);
        if ((place == &s->options->receive_buffer || place == &s->options->send_buffer) && *place > 2 * qprover__BUFFER)
            return (int)qprover__unknown("the size of a buffer above the usual limit", 2 * qprover__BUFFER);
        return *place < 0 && (place == &s->options->v4.ttl || place == &s->options->v6.ttl) ? qprover__TTL : *place;
    }
    if (qprover__is_stamp_option(level, name))
        return s->options->stamp_option == name;
    if (level != SOL_SOCKET || !qprover__is_read_only(name))
        qprover__unmodelled("reading this socket option");
    qprover__in_node(if (name == SO_ACCEPTCONN) return s->stream.phase == qprover__LISTENING);
    return name == SO_ERROR               ? -qprover__take_error(s)
           : name == SO_TYPE              ? s->type
           : name == qprover__SO_PROTOCOL ? s->protocol
           : name == qprover__SO_DOMAIN   ? s->family
                                          : name == SO_SNDLOWAT;
}

static int qprover__give_option(void *value, socklen_t *room, const void *from, size_t size)
{
    size = qprover__least(*room, size);
    qprover__copy(value, from, size);
    *room = (socklen_t)size;
    return 0;
}

static int qprover__get_option(struct qprover__socket *s, int level, int name, void *value, socklen_t *room)
{
    if (!qprover__has_level(s, level))
        return s->family == AF_INET ? -EOPNOTSUPP : -ENOPROTOOPT;
    if ((int)*room < 0) {
        if (level == IPPROTO_IPV6)
            qprover__unmodelled("a negative size of a socket option");
        return -EINVAL;
    }
    if (level == SOL_SOCKET && (name < 0 || name > qprover__SO_LAST))
        return -ENOPROTOOPT;
    if (level == SOL_SOCKET && (name == SO_RCVTIMEO || name == SO_SNDTIMEO)) {
        qprover__time timeout = name == SO_RCVTIMEO ? s->options->receive_timeout : s->options->send_timeout;
        struct timeval given = {0, 0};
        qprover__to_timeval(&given, timeout == qprover__FOREVER ? 0 : (unsigned long long)timeout);
        return qprover__give_option(value, room, &given, sizeof given);
    }
    if (level == SOL_SOCKET && name == SO_LINGER)
        return qprover__give_option(value, room, &s->options->linger, sizeof s->options->linger);
    int integer = qprover__get_integer(s, level, name);
    unsigned char byte = (unsigned char)integer;
    if (level == IPPROTO_IP && *room < sizeof integer && byte == integer)
        return qprover__give_option(value, room, &byte, sizeof byte);
    return qprover__give_option(value, room, &integer, sizeof integer);
}

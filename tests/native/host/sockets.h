/* Calls on sockets. */

static void call_socket(void)
{
    int family = has_ipv6 && one_in(3) ? AF_INET6 : AF_INET, protocol = PICK(0, IPPROTO_UDP);
    int type = SOCK_DGRAM | PICK(0, 0, SOCK_NONBLOCK, SOCK_CLOEXEC, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (is_crowded())
        return;
    if (one_in(20))
        protocol = PICK(IPPROTO_TCP, -1, 1000, 200);
    else if (one_in(20))
        type = PICK(SOCK_DGRAM | 0x100, 12);
    else if (one_in(30))
        family = PICK(AF_UNSPEC, -1, 1000);
    printf("socket(%d, %#x, %d)", family, type, protocol);
    opened((int)show(socket(family, type, protocol)), SOCKET, family);
}

/* An address for this socket with no port yet. Mostly it is of the kind that the socket has already. */
static socklen_t some_address(int fd, union address *address, bool is_loopback)
{
    union address local = local_address(fd);
    int family = object_of(fd)->family == AF_INET6 ? AF_INET6 : AF_INET;
    bool v4 = family == AF_INET || is_v4(&local) || (has_ip(&local, false) && one_in(2));
    if (family == AF_INET6 && v4 && one_in(5))
        family = AF_INET;
    else if (family == AF_INET && one_in(30))
        family = AF_INET6;
    else if (option_of(fd, IPPROTO_IPV6, IPV6_V6ONLY) && one_in(10))
        v4 = true;
    return make_address(address, family, v4, is_loopback, 0);
}

static socklen_t spoil(union address *address, socklen_t length)
{
    if (one_in(30))
        address->any.sa_family = AF_UNIX;
    return one_in(15) ? (socklen_t)PICK(0, 1, 2, 15, 16, 23, 24, 128, 129, -1) : length;
}

static int port_of_some_socket(void)
{
    union address local = local_address(descriptor(SOCKET));
    return port_of(&local);
}

static int free_port(void)
{
    union address local;
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    socklen_t length = make_address(&local, AF_INET, true, false, 0);
    if (bind(fd, &local.any, length) || getsockname(fd, &local.any, &length))
        abort();
    close(fd);
    return port_of(&local);
}

static void call_bind(void)
{
    union address local;
    int fd = descriptor(SOCKET);
    socklen_t length = some_address(fd, &local, one_in(2));
    local.v4.sin_port = htons(one_in(3) ? 0 : one_in(2) ? free_port() : port_of_some_socket());
    length = spoil(&local, length);
    printf("bind(%d)", fd);
    show_address(&local, length);
    show(bind(fd, &local.any, length));
}

static socklen_t some_destination(int fd, union address *to)
{
    socklen_t length = some_address(fd, to, true);
    int echo = echo_ports[is_v4(to) ? below(2) : ECHO_FOR_IPV6];
    to->v4.sin_port = htons(one_in(20) ? 0 : one_in(2) ? echo : port_of_some_socket());
    return length;
}

static void call_connect(void)
{
    union address to;
    int fd = descriptor(SOCKET);
    socklen_t length = some_destination(fd, &to);
    if (object_of(fd)->is_corked)
        return;
    if (one_in(15))
        make_address(&to, to.any.sa_family, is_v4(&to), false, port_of(&to));
    if (one_in(5))
        to.any.sa_family = AF_UNSPEC;
    length = spoil(&to, length);
    printf("connect(%d)", fd);
    show_address(&to, length);
    show(connect(fd, &to.any, length));
}

/* A port that is cut in half cannot be printed as its owner. */
static socklen_t some_room(void) { return one_in(5) ? (socklen_t)PICK(0, 2, 4, 8, 16, -1) : sizeof(union address); }

static void call_names(void)
{
    union address address = {.room = {0}};
    int fd = descriptor(SOCKET);
    socklen_t room = some_room();
    bool is_peer = one_in(2);
    printf("%s(%d, %d)", is_peer ? "getpeername" : "getsockname", fd, (int)room);
    show(is_peer ? getpeername(fd, &address.any, &room) : getsockname(fd, &address.any, &room));
    show_address(&address, room);
    puts("");
}

/* Whether a datagram from this socket can just reach one of ours. One that is held back must go to an echo server,
 * since another socket may be closed by then. */
static bool may_send(int fd, const union address *to, bool is_held_back)
{
    union address peer;
    struct object *object = object_of(fd);
    if (object->kind != SOCKET)
        return true;
    is_held_back |= option_of(fd, IPPROTO_UDP, UDP_CORK);
    /* A socket that is connected to port 0 names no peer, but has its local address. */
    if (!to && getpeername(fd, &peer.any, &(socklen_t){sizeof peer})) {
        peer = local_address(fd);
        return has_ip(&peer, false);
    }
    if (to && !port_of(to))
        return true;
    to = to ? to : &peer;
    if (!is_echo(to) && (is_held_back || !is_held(to)))
        return false;
    object->is_corked |= is_held_back;
    return true;
}

static void sent(int fd, long result, int flags)
{
    if (result > 0 && !(flags & MSG_MORE) && !option_of(fd, IPPROTO_UDP, UDP_CORK))
        object_of(fd)->is_corked = false;
}

static size_t some_size(void)
{
    return (size_t)(one_in(25) ? PICK(65507, 65508, 65527, 65528, 65535, 65536, 70000) : PICK(0, 1, 5, 8, 100, 1200));
}

static void add_ancillary(struct msghdr *message, bool v4)
{
    static union {
        struct cmsghdr header;
        char room[64];
    } control;
    union address source;
    int kind = below(3), value = 1 + below(255);
    memset(&control, 0, sizeof control);
    make_address(&source, v4 ? AF_INET : AF_INET6, v4, one_in(2), 0);
    struct in_pktinfo info4 = {.ipi_ifindex = below(2), .ipi_spec_dst = source.v4.sin_addr};
    struct in6_pktinfo info6 = {.ipi6_ifindex = (unsigned)info4.ipi_ifindex, .ipi6_addr = source.v6.sin6_addr};
    size_t size = kind ? sizeof value : v4 ? sizeof info4 : sizeof info6;
    control.header.cmsg_level = v4 ? IPPROTO_IP : IPPROTO_IPV6;
    control.header.cmsg_type =
        (v4 ? (int[]){IP_PKTINFO, IP_TTL, IP_TOS} : (int[]){IPV6_PKTINFO, IPV6_HOPLIMIT, IPV6_TCLASS})[kind];
    control.header.cmsg_len = CMSG_LEN(size);
    memcpy(control.room + CMSG_LEN(0), kind ? (void *)&value : v4 ? (void *)&info4 : (void *)&info6, size);
    message->msg_control = &control;
    message->msg_controllen = CMSG_SPACE(size);
    printf(" item %d, %d", kind, value);
}

static void call_send(void)
{
    union address to;
    int fd = descriptor(SOCKET), way = below(4);
    int flags = one_in(3) ? PICK(MSG_MORE, MSG_MORE, MSG_DONTWAIT, MSG_NOSIGNAL, MSG_CONFIRM, MSG_EOR, MSG_OOB) : 0;
    socklen_t length = some_destination(fd, &to);
    bool is_named = !one_in(3), v4 = is_v4(&to);
    size_t size = some_size();
    char *data = bytes + below(251);
    /* The real echo servers answer after the call, so all its datagrams must go to one place. */
    if ((way == 3 && object_of(fd)->is_corked) || !may_send(fd, is_named ? &to : NULL, flags & MSG_MORE))
        return;
    length = spoil(&to, length);
    /* `sendmsg` takes a length of 0 for no address. */
    if (is_named && !length && !may_send(fd, NULL, flags & MSG_MORE))
        return;

    struct iovec parts[3];
    struct mmsghdr messages[2] = {
        {.msg_hdr = {.msg_name = is_named ? &to : NULL, .msg_namelen = length, .msg_iov = parts}}};
    cut(parts, data, size);
    messages[0].msg_hdr.msg_iovlen = 3;
    printf("%s(%d, %zu, %#x)", way == 2 ? "sendmsg" : way == 3 ? "sendmmsg" : "sendto", fd, size, flags);
    if (is_named)
        show_address(&to, length);
    if (way == 2 && is_named && length && one_in(3))
        add_ancillary(&messages[0].msg_hdr, v4);
    messages[1] = messages[0];
    messages[1].msg_hdr.msg_iovlen = 1;
    long result = way == 2   ? sendmsg(fd, &messages[0].msg_hdr, flags)
                  : way == 3 ? sendmmsg(fd, messages, (unsigned)PICK(!IS_GLIBC, 1, 2), flags)
                  : is_named ? sendto(fd, data, size, flags, &to.any, length)
                             : send(fd, data, size, flags);
    sent(fd, show(result), flags);
    if (way == 3)
        printf("  sizes %u, %u\n", messages[0].msg_len, messages[1].msg_len);
}

static void show_message(struct msghdr *message)
{
    printf("  flags %#x, control %d", message->msg_flags, (int)message->msg_controllen);
    show_address(message->msg_name, message->msg_namelen);
    for (size_t at = 0; at + sizeof(struct cmsghdr) <= message->msg_controllen;) {
        struct cmsghdr *item = (struct cmsghdr *)((char *)message->msg_control + at);
        printf(" item %d, %d, %d:", item->cmsg_level, item->cmsg_type, (int)item->cmsg_len);
        for (size_t i = CMSG_LEN(0); i < item->cmsg_len && item->cmsg_level != SOL_SOCKET; i++)
            printf(" %d", ((unsigned char *)item)[i]);
        at += CMSG_ALIGN(item->cmsg_len);
    }
    puts("");
}

static void call_receive(void)
{
    union address from[2] = {{.room = {0}}, {.room = {0}}};
    long control[2][32] = {{0}};
    int fd = descriptor(SOCKET), way = below(4), flags = one_in(5) ? 0 : MSG_DONTWAIT;
    size_t size = (size_t)PICK(0, 3, 100, 2000, 70000);
    socklen_t room = some_room();
    if (one_in(3))
        flags |= PICK(MSG_PEEK, MSG_TRUNC, MSG_PEEK | MSG_TRUNC, MSG_WAITALL, MSG_ERRQUEUE, MSG_OOB, MSG_CMSG_CLOEXEC);
    if (way == 3)
        flags |= MSG_WAITFORONE;

    struct iovec parts[3];
    struct mmsghdr messages[2];
    cut(parts, memset(received, 0, size), size);
    for (int i = 0; i < 2; i++) {
        messages[i] = (struct mmsghdr){.msg_hdr = {.msg_name = &from[i], .msg_namelen = room, .msg_iov = parts}};
        messages[i].msg_hdr.msg_iovlen = 3;
        messages[i].msg_hdr.msg_control = control[i];
        messages[i].msg_hdr.msg_controllen = one_in(4) ? (unsigned)below(64) : sizeof control[i];
    }
    printf("%s(%d, %zu, %#x, %d)", (char *[]){"recv", "recvfrom", "recvmsg", "recvmmsg"}[way], fd, size, flags,
           (int)room);
    struct timespec *timeout = one_in(3) ? &(struct timespec){PICK(0, 1000, -1), 0} : NULL;
    guard_unless_timed(fd);
    long result = unguard(way == 0   ? recv(fd, received, size, flags)
                          : way == 1 ? recvfrom(fd, received, size, flags, &from[0].any, &room)
                          : way == 2 ? recvmsg(fd, &messages[0].msg_hdr, flags)
                                     : recvmmsg(fd, messages, 2, flags, timeout));
    if (result < 0)
        return;
    show_bytes(received, (long)size);
    if (way == 1)
        show_address(&from[0], room), puts("");
    for (int i = 0; i < (way == 3 ? result : way == 2); i++) {
        printf("  size %u", messages[i].msg_len);
        show_message(&messages[i].msg_hdr);
    }
}

static void call_shutdown(void)
{
    int fd = descriptor(SOCKET), how = PICK(SHUT_RD, SHUT_WR, SHUT_RDWR, 3, -1, 4, 5);
    printf("%s(%d, %d)", how == 4 ? "listen" : how == 5 ? "accept" : "shutdown", fd, how);
    show(how == 4 ? listen(fd, 1) : how == 5 ? accept(fd, NULL, NULL) : shutdown(fd, how));
}

/* Those that any user may set. */
static void some_option(int *level, int *name)
{
    *level = PICK(SOL_SOCKET, SOL_SOCKET, IPPROTO_IP, IPPROTO_IP, IPPROTO_IPV6, IPPROTO_IPV6, IPPROTO_UDP, IPPROTO_TCP);
    if (*level == SOL_SOCKET)
        *name = PICK(SO_REUSEADDR, SO_REUSEPORT, SO_BROADCAST, SO_KEEPALIVE, SO_OOBINLINE, SO_RCVLOWAT, SO_SNDLOWAT,
                     SO_TYPE, SO_ERROR, SO_ACCEPTCONN, SO_DOMAIN, SO_PROTOCOL, SO_RCVTIMEO, SO_RCVTIMEO, SO_SNDTIMEO,
                     SO_LINGER, SO_TIMESTAMP, SO_TIMESTAMPNS, SO_RCVBUF, SO_SNDBUF, SO_NO_CHECK, 9999);
    else if (*level == IPPROTO_IP)
        *name = PICK(IP_TOS, IP_TTL, IP_MULTICAST_TTL, IP_MULTICAST_LOOP, IP_MTU_DISCOVER, IP_PKTINFO, IP_RECVTTL,
                     IP_RECVTOS, IP_RECVOPTS, IP_RETOPTS, IP_HDRINCL);
    else if (*level == IPPROTO_IPV6)
        *name = PICK(IPV6_V6ONLY, IPV6_TCLASS, IPV6_UNICAST_HOPS, IPV6_MULTICAST_HOPS, IPV6_MULTICAST_LOOP,
                     IPV6_MTU_DISCOVER, IPV6_RECVPKTINFO, IPV6_RECVHOPLIMIT, IPV6_RECVTCLASS, IPV6_2292HOPLIMIT);
    else
        *name = UDP_CORK;
}

static bool is_timeout(int level, int name)
{
    return level == SOL_SOCKET && (name == SO_RCVTIMEO || name == SO_SNDTIMEO);
}

static void call_get_option_of(int fd, int level, int name)
{
    union {
        int integers[2];
        struct timeval time;
    } value;
    socklen_t room = one_in(5) ? (socklen_t)PICK(0, 1, 3, 8) : sizeof value;
    memset(&value, 0, sizeof value);
    printf("getsockopt(%d, %d, %d, %d)", fd, level, name, (int)room);
    show(getsockopt(fd, level, name, &value, &room));
    /* Linux rounds a time-out up to its tick. */
    if (is_timeout(level, name))
        value.time.tv_usec = value.time.tv_usec != 0;
    printf("  value %d, %d, size %d\n", value.integers[0],
           is_timeout(level, name) ? (int)value.time.tv_usec : value.integers[1], (int)room);
}

static bool is_buffer(int level, int name) { return level == SOL_SOCKET && (name == SO_RCVBUF || name == SO_SNDBUF); }

static void call_get_option(void)
{
    int fd = descriptor(SOCKET), level, name;
    some_option(&level, &name);
    /* The defaults of the buffers are settings of the host. */
    if (!is_buffer(level, name))
        call_get_option_of(fd, level, one_in(20) && level == SOL_SOCKET ? SO_PRIORITY : name);
}

static void call_set_option(void)
{
    int fd = descriptor(SOCKET), level, name, value[4] = {one_in(2) ? 1 : PICK(0, 0, 2, 16, 255, 256, -1, -2), 7};
    struct timeval time = {PICK(0, 0, 1000, -1), 0};
    time.tv_usec = PICK(0, 0, 1, 1000000, -1);
    some_option(&level, &name);
    if (is_buffer(level, name))
        value[0] = PICK(100000, 106000, 90000, 50000, 0);
    bool is_time = is_timeout(level, name);
    socklen_t size = one_in(10) ? (socklen_t)PICK(1, 3, 4, 8, -1) : is_time ? sizeof time : level == SOL_SOCKET ? 8 : 4;
    printf("setsockopt(%d, %d, %d, %d, %ld.%ld, %d)", fd, level, name, value[0], (long)time.tv_sec, (long)time.tv_usec,
           (int)size);
    if (show(setsockopt(fd, level, name, is_time ? (void *)&time : value, size)))
        return;
    if (is_time && name == SO_RCVTIMEO)
        object_of(fd)->times_out = !time.tv_sec && time.tv_usec;
    call_get_option_of(fd, level, name);
}

static void call_reuse(void)
{
    int fd = descriptor(SOCKET);
    printf("SO_REUSEADDR on %d", fd);
    show(setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)));
}

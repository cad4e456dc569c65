/* Addresses, and the echo servers: two on 127.0.0.1 and one on ::1. */

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    char room[200];
};

enum { ECHOES = 3, ECHO_FOR_IPV6 = 2 };

static int echo_ports[ECHOES];

/* An IPv4 address in the form of this family, or else one of IPv6. It is the loopback address or the wildcard. */
static socklen_t make_address(union address *address, int family, bool is_v4, bool is_loopback, int port)
{
    memset(address, 0, sizeof *address);
    if (family == AF_INET) {
        address->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port)};
        address->v4.sin_addr.s_addr = htonl(is_loopback ? INADDR_LOOPBACK : INADDR_ANY);
        return sizeof address->v4;
    }
    address->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(port)};
    inet_pton(AF_INET6, !is_v4 ? is_loopback ? "::1" : "::" : is_loopback ? "::ffff:127.0.0.1" : "::ffff:0.0.0.0",
              &address->v6.sin6_addr);
    return sizeof address->v6;
}

static int port_of(const union address *address) { return ntohs(address->v4.sin_port); }

static bool is_v4(const union address *address)
{
    return address->any.sa_family == AF_INET || IN6_IS_ADDR_V4MAPPED(&address->v6.sin6_addr);
}

static bool has_ip(const union address *address, bool is_loopback)
{
    union address plain;
    make_address(&plain, address->any.sa_family, is_v4(address), is_loopback, 0);
    return address->any.sa_family == AF_INET ? plain.v4.sin_addr.s_addr == address->v4.sin_addr.s_addr
                                             : IN6_ARE_ADDR_EQUAL(&plain.v6.sin6_addr, &address->v6.sin6_addr);
}

static union address local_address(int fd)
{
    union address local = {.room = {0}};
    if (object_of(fd)->kind == SOCKET)
        getsockname(fd, &local.any, &(socklen_t){sizeof local});
    return local;
}

static int option_of(int fd, int level, int name)
{
    int value = 0;
    getsockopt(fd, level, name, &value, &(socklen_t){sizeof value});
    return value;
}

static bool is_echo(const union address *address)
{
    int port = port_of(address);
    return has_ip(address, true) && (is_v4(address) ? port == echo_ports[0] || port == echo_ports[1]
                                                    : port == echo_ports[ECHO_FOR_IPV6]);
}

/* Whether one of the sequence's own sockets is bound to this loopback address. */
static bool is_held(const union address *address)
{
    for (int fd = 0; fd < DESCRIPTOR_END && port_of(address) && has_ip(address, true); fd++) {
        union address local = local_address(fd);
        if (port_of(&local) != port_of(address))
            continue;
        if (is_v4(&local) == is_v4(address)
                ? has_ip(&local, true) || has_ip(&local, false)
                : !is_v4(&local) && has_ip(&local, false) && !option_of(fd, IPPROTO_IPV6, IPV6_V6ONLY))
            return true;
    }
    return false;
}

static void show_port(int port)
{
    for (int i = 0; i < ECHOES && port; i++)
        if (port == echo_ports[i])
            return (void)printf("echo%d", i);
    for (int fd = 0; fd < DESCRIPTOR_END && port; fd++) {
        union address local = local_address(fd);
        if (port_of(&local) == port)
            return (void)printf("port-of-%d", fd);
    }
    printf(port ? "other" : "0");
}

static void show_address(const union address *address, socklen_t length)
{
    char text[INET6_ADDRSTRLEN];
    if (address->any.sa_family == AF_INET6)
        inet_ntop(AF_INET6, &address->v6.sin6_addr, text, sizeof text);
    else
        inet_ntop(AF_INET, &address->v4.sin_addr, text, sizeof text);
    printf(" [family %d, %s, ", address->any.sa_family, text);
    show_port(port_of(address));
    printf(", length %d]", (int)length);
}

#ifdef MODEL

/* The peer in model.c answers for all of them. */
static void open_echoes(void)
{
    for (int i = 0; i < ECHOES; i++)
        echo_ports[i] = 7001 + i;
}

static void serve_echoes(void) {}

#else

enum { FIRST_ECHO = 40 };

static void open_echoes(void)
{
    for (int i = 0; i < (has_ipv6 ? ECHOES : ECHO_FOR_IPV6); i++) {
        union address local;
        int family = i == ECHO_FOR_IPV6 ? AF_INET6 : AF_INET, fd = socket(family, SOCK_DGRAM | SOCK_NONBLOCK, 0);
        socklen_t length = make_address(&local, family, family == AF_INET, true, 0);
        if (bind(fd, &local.any, length) || getsockname(fd, &local.any, &length) || dup2(fd, FIRST_ECHO + i) < 0)
            abort();
        echo_ports[i] = port_of(&local);
        close(fd);
    }
}

static void serve_echoes(void)
{
    for (int fd = FIRST_ECHO; fd < FIRST_ECHO + ECHOES; fd++) {
        union address from;
        socklen_t length = sizeof from;
        for (ssize_t size; (size = recvfrom(fd, received, sizeof received, 0, &from.any, &length)) >= 0;)
            if (is_held(&from))
                sendto(fd, received, (size_t)size, 0, &from.any, length);
    }
}

#endif

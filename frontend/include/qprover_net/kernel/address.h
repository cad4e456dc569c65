/* ---- Addresses ---- */

union qprover__sockaddr {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

enum {
    /* A `sockaddr_in6` may lack its last member. */
    qprover__SHORTEST_V6 = offsetof(struct sockaddr_in6, sin6_scope_id),
    /* The indices of a host's interfaces, "lo" and "eth0". */
    qprover__LOOPBACK_INTERFACE = 1,
    qprover__ETHERNET_INTERFACE = 2
};

/* What an address is to a host. */
enum qprover__role {
    qprover__WILDCARD,
    qprover__LOOPBACK,
    qprover__OWN,
    qprover__BROADCAST,
    qprover__MULTICAST,
    qprover__REMOTE
};

#define qprover__is_v4(ip) (!((ip).high | ((ip).low >> 32 ^ 0xffff)))
#define qprover__is_wildcard(ip) (((ip).high == 0) & (((ip).low == 0) | ((ip).low == qprover__V4)))
#define qprover__same_ip(a, b) (((a).high == (b).high) & ((a).low == (b).low))

/* An address that is 0 but for its last 32 bits. */
#define qprover__short_ip(is_v4, last) ((struct qprover__ip){0, ((is_v4) ? qprover__V4 : 0) | (uint32_t)(last)})

/* fe80::/10, and multicast on one interface or link. */
static bool qprover__needs_scope(uint64_t high)
{
    uint64_t multicast = high >> 48 & 0xff0f;
    return high >> 54 == 0x3fa || multicast == 0xff01 || multicast == 0xff02;
}

static enum qprover__role qprover__role_of(const struct qprover__host *host, struct qprover__ip ip)
{
    uint32_t last = (uint32_t)ip.low;
    if (qprover__is_v4(ip)) {
        if (last == 0xffffffff || last == 0x7fffffff || ip.low == (host->v4.low | 255))
            return qprover__BROADCAST;
        return !last                    ? qprover__WILDCARD
               : last >> 24 == 127      ? qprover__LOOPBACK
               : last >> 28 == 14       ? qprover__MULTICAST
               : ip.low == host->v4.low ? qprover__OWN
                                        : qprover__REMOTE;
    }
    if (!ip.high && ip.low <= 1)
        return last ? qprover__LOOPBACK : qprover__WILDCARD;
    return ip.high >> 56 == 0xff ? qprover__MULTICAST : qprover__same_ip(ip, host->v6) ? qprover__OWN : qprover__REMOTE;
}

static bool qprover__is_local(enum qprover__role role) { return role == qprover__LOOPBACK || role == qprover__OWN; }

static struct qprover__ip qprover__from_in6_addr(const struct in6_addr *address)
{
    uint32_t words[4];
    memcpy(words, address, sizeof words);
    return (struct qprover__ip){(uint64_t)ntohl(words[0]) << 32 | ntohl(words[1]),
                                (uint64_t)ntohl(words[2]) << 32 | ntohl(words[3])};
}

static void qprover__to_in6_addr(struct in6_addr *address, struct qprover__ip ip)
{
    uint32_t words[] = {htonl((uint32_t)(ip.high >> 32)), htonl((uint32_t)ip.high), htonl((uint32_t)(ip.low >> 32)),
                        htonl((uint32_t)ip.low)};
    memcpy(address, words, sizeof words);
}

/* The program's address may be misaligned, so it is read by copying. */
static int qprover__family_of(const void *address)
{
    sa_family_t family;
    memcpy(&family, address, sizeof family);
    return family;
}

/* Reads an address of this family, whatever family it names. It must be long enough. */
static struct qprover__endpoint qprover__read_address(int family, const void *address, socklen_t length)
{
    if (family == AF_INET) {
        struct sockaddr_in v4;
        memcpy(&v4, address, sizeof v4);
        return (struct qprover__endpoint){{0, qprover__V4 | ntohl(v4.sin_addr.s_addr)}, ntohs(v4.sin_port), 0};
    }
    struct sockaddr_in6 v6 = {0};
    if (length < sizeof v6)
        memcpy(&v6, address, qprover__SHORTEST_V6);
    else
        memcpy(&v6, address, sizeof v6);
    struct qprover__ip ip = qprover__from_in6_addr(&v6.sin6_addr);
    return (struct qprover__endpoint){ip, ntohs(v6.sin6_port), qprover__needs_scope(ip.high) ? v6.sin6_scope_id : 0};
}

/* Returns the length. */
static socklen_t qprover__write_address(union qprover__sockaddr *address, int family, struct qprover__endpoint endpoint)
{
    memset(address, 0, sizeof *address);
    if (family == AF_INET) {
        address->v4.sin_family = AF_INET;
        address->v4.sin_port = htons((uint16_t)endpoint.port);
        address->v4.sin_addr.s_addr = htonl((uint32_t)endpoint.ip.low);
        return sizeof address->v4;
    }
    address->v6.sin6_family = AF_INET6;
    address->v6.sin6_port = htons((uint16_t)endpoint.port);
    qprover__to_in6_addr(&address->v6.sin6_addr, endpoint.ip);
    address->v6.sin6_scope_id = endpoint.scope;
    return sizeof address->v6;
}

/* Gives the program as much of an address as it has room for, and the whole length. */
static int qprover__give_address(void *to, socklen_t *room, int family, struct qprover__endpoint endpoint)
{
    union qprover__sockaddr address;
    socklen_t length = qprover__write_address(&address, family, endpoint), given = *room < length ? *room : length;
    if ((int)*room < 0)
        return -EINVAL;
    qprover__copy(to, &address, given);
    *room = length;
    return 0;
}

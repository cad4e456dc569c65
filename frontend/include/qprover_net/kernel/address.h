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

#define qprover__is_wildcard(ip) ((ip).role == qprover__WILDCARD)
#define qprover__is_local(ip) ((ip).role == qprover__LOOPBACK || (ip).role == qprover__OWN)
#define qprover__same_ip(a, b) ((a).role == (b).role && ((a).high == (b).high) & ((a).low == (b).low))
#define qprover__wildcard(is_v4) ((struct qprover__ip){0, (is_v4) ? qprover__V4 : 0, is_v4, qprover__WILDCARD})

/* fe80::/10, and multicast on one interface or link. */
static bool qprover__needs_scope(uint64_t high)
{
    uint64_t multicast = high >> 48 & 0xff0f;
    return (high >> 54 == 0x3fa) | (multicast == 0xff01) | (multicast == 0xff02);
}

/* These two give an address as the running host sees it. */
static struct qprover__ip qprover__ipv4(uint32_t number)
{
    uint32_t own = (uint32_t)qprover__running->v4.low;
    bool is_broadcast = (number == 0xffffffff) | (number == 0x7fffffff) | (number == (own | 255));
    struct qprover__ip ip = {0, qprover__V4 | number, true, qprover__REMOTE};
    if (is_broadcast)
        ip.role = qprover__BROADCAST;
    else if (!number)
        ip.role = qprover__WILDCARD;
    else if (number >> 24 == 127)
        ip.role = qprover__LOOPBACK;
    else if (number >> 28 == 14)
        ip.role = qprover__MULTICAST;
    else if (number == own)
        ip.role = qprover__OWN;
    return ip;
}

static struct qprover__ip qprover__ipv6(uint64_t high, uint64_t low)
{
    struct qprover__ip ip = {high, low, false, qprover__REMOTE};
    if ((high == 0) & (low >> 32 == 0xffff))
        return qprover__ipv4((uint32_t)low);
    if ((high == 0) & (low == 0))
        ip.role = qprover__WILDCARD;
    else if ((high == 0) & (low == 1))
        ip.role = qprover__LOOPBACK;
    else if (high >> 56 == 0xff)
        ip.role = qprover__MULTICAST;
    else if ((high == qprover__running->v6.high) & (low == qprover__running->v6.low))
        ip.role = qprover__OWN;
    return ip;
}

static struct qprover__ip qprover__from_in6_addr(const struct in6_addr *address)
{
    uint32_t words[4];
    memcpy(words, address, sizeof words);
    return qprover__ipv6((uint64_t)ntohl(words[0]) << 32 | ntohl(words[1]),
                         (uint64_t)ntohl(words[2]) << 32 | ntohl(words[3]));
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
        return (struct qprover__endpoint){qprover__ipv4(ntohl(v4.sin_addr.s_addr)), ntohs(v4.sin_port), 0};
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

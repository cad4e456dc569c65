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

static bool qprover__is_v4(const struct qprover__ip *ip) { return !(ip->word[0] | ip->word[1] | (ip->word[2] ^ 0xffff)); }

static bool qprover__is_wildcard(const struct qprover__ip *ip)
{
    return !(ip->word[0] | ip->word[1] | ip->word[3]) && (!ip->word[2] || ip->word[2] == 0xffff);
}

static bool qprover__same_ip(const struct qprover__ip *a, const struct qprover__ip *b)
{
    return !((a->word[0] ^ b->word[0]) | (a->word[1] ^ b->word[1]) | (a->word[2] ^ b->word[2])
             | (a->word[3] ^ b->word[3]));
}

/* fe80::/10, and multicast on one interface or link. */
static bool qprover__needs_scope(const struct qprover__ip *ip)
{
    uint32_t multicast = ip->word[0] >> 16 & 0xff0f;
    return ip->word[0] >> 22 == 0x3fa || multicast == 0xff01 || multicast == 0xff02;
}

/* Sets an address that is 0 but for its last word. */
static void qprover__set_ip(struct qprover__ip *ip, bool is_v4, uint32_t last)
{
    ip->word[0] = ip->word[1] = 0;
    ip->word[2] = is_v4 ? 0xffff : 0;
    ip->word[3] = last;
}

static enum qprover__role qprover__role_of(const struct qprover__host *host, const struct qprover__ip *ip)
{
    uint32_t last = ip->word[3];
    if (qprover__is_v4(ip)) {
        if (last == 0xffffffff || last == 0x7fffffff || last == (host->v4.word[3] | 255))
            return qprover__BROADCAST;
        return !last                      ? qprover__WILDCARD
               : last >> 24 == 127        ? qprover__LOOPBACK
               : last >> 28 == 14         ? qprover__MULTICAST
               : last == host->v4.word[3] ? qprover__OWN
                                          : qprover__REMOTE;
    }
    if (!(ip->word[0] | ip->word[1] | ip->word[2]) && last <= 1)
        return last ? qprover__LOOPBACK : qprover__WILDCARD;
    return ip->word[0] >> 24 == 0xff ? qprover__MULTICAST : qprover__same_ip(ip, &host->v6) ? qprover__OWN : qprover__REMOTE;
}

static bool qprover__is_local(enum qprover__role role) { return role == qprover__LOOPBACK || role == qprover__OWN; }

static void qprover__from_in6_addr(struct qprover__ip *ip, const struct in6_addr *address)
{
    memcpy(ip, address, sizeof *ip);
    for (int i = 0; i < 4; i++)
        ip->word[i] = ntohl(ip->word[i]);
}

static void qprover__to_in6_addr(struct in6_addr *address, const struct qprover__ip *ip)
{
    uint32_t words[] = {htonl(ip->word[0]), htonl(ip->word[1]), htonl(ip->word[2]), htonl(ip->word[3])};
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
static void qprover__read_address(struct qprover__endpoint *endpoint, int family, const void *address, socklen_t length)
{
    if (family == AF_INET) {
        struct sockaddr_in v4;
        memcpy(&v4, address, sizeof v4);
        qprover__set_ip(&endpoint->ip, true, ntohl(v4.sin_addr.s_addr));
        endpoint->port = ntohs(v4.sin_port);
        endpoint->scope = 0;
    } else {
        struct sockaddr_in6 v6 = {0};
        memcpy(&v6, address, length < sizeof v6 ? (size_t)qprover__SHORTEST_V6 : sizeof v6);
        qprover__from_in6_addr(&endpoint->ip, &v6.sin6_addr);
        endpoint->port = ntohs(v6.sin6_port);
        endpoint->scope = qprover__needs_scope(&endpoint->ip) ? v6.sin6_scope_id : 0;
    }
}

/* Returns the length. */
static socklen_t qprover__write_address(union qprover__sockaddr *address, int family,
                                        const struct qprover__endpoint *endpoint)
{
    memset(address, 0, sizeof *address);
    if (family == AF_INET) {
        address->v4.sin_family = AF_INET;
        address->v4.sin_port = htons((uint16_t)endpoint->port);
        address->v4.sin_addr.s_addr = htonl(endpoint->ip.word[3]);
        return sizeof address->v4;
    }
    address->v6.sin6_family = AF_INET6;
    address->v6.sin6_port = htons((uint16_t)endpoint->port);
    qprover__to_in6_addr(&address->v6.sin6_addr, &endpoint->ip);
    address->v6.sin6_scope_id = endpoint->scope;
    return sizeof address->v6;
}

/* Gives the program as much of an address as it has room for, and the whole length. */
static int qprover__give_address(void *to, socklen_t *room, int family, const struct qprover__endpoint *endpoint)
{
    union qprover__sockaddr address;
    socklen_t length = qprover__write_address(&address, family, endpoint), given = *room < length ? *room : length;
    if ((int)*room < 0)
        return -EINVAL;
    qprover__copy(to, &address, given);
    *room = length;
    return 0;
}

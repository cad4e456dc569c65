// Looking up hosts and services. Numbers mean what they do in glibc, on a host with IPv4 and IPv6. Names
// depend on files and servers, so the adversary resolves them.

// A sockaddr_in has its address where a sockaddr_in6 has its flow label.
struct sockaddr {
    unsigned short family;
    unsigned char port[2], v4[4], v6[16];
    unsigned scope;
};
struct addrinfo {
    int flags, family, type, protocol;
    unsigned length;
    struct sockaddr *address;
    char *name;
    struct addrinfo *next;
};

char *strchr(const char *, int);
char *strdup(const char *);
int snprintf(char *, size_t, const char *, ...);
int inet_pton(int, const char *, void *);
const char *inet_ntop(int, const void *, char *, unsigned);
const char *__qprover_read_numbers_and_dots(const char *, unsigned char *);
unsigned __VERIFIER_nondet_uint(void);
int ndet(int);

enum { AF_UNSPEC = 0, AF_INET = 2, AF_INET6 = 10, V4_SIZE = 16, V6_SIZE = 28 };
enum { SOCK_RAW = 3, IPPROTO_TCP = 6, IPPROTO_UDP = 17 };
enum { AI_PASSIVE = 1, AI_CANONNAME = 2, AI_NUMERICHOST = 4, AI_V4MAPPED = 8, AI_ADDRCONFIG = 32 };
enum { AI_NUMERICSERV = 0x400, AI_KNOWN = 0x7ff, NI_NUMERICHOST = 1, NI_NUMERICSERV = 2, NI_NAMEREQD = 8 };
enum { EAI_BADFLAGS = -1, EAI_NONAME = -2, EAI_AGAIN = -3, EAI_FAMILY = -6, EAI_SERVICE = -8 };
enum { EAI_ADDRFAMILY = -9, EAI_OVERFLOW = -12 };

// A node of a system has its own definitions of these. It has no IPv6, and knows every name that resolves.
int __qprover_is_node(void) { return 0; }
int __qprover_find_node(const char *name, unsigned char *address) { return 0; }

static int resolve_node(const char *name, const struct addrinfo *hints, struct sockaddr *address)
{
    if (hints->family == AF_INET6 && (hints->flags & AI_V4MAPPED))
        __qprover_give_up("a name as a mapped IPv6 address in `getaddrinfo`");
    address->family = AF_INET;
    return hints->family != AF_INET6 && __qprover_find_node(name, address->v4) ? 0 : EAI_NONAME;
}

static int resolve_name(const struct addrinfo *hints, struct sockaddr *address)
{
    __qprover_assumption("if a host is a name, the adversary picks whether it resolves, and to which one address");
    if (ndet(2))
        return ndet(2) ? EAI_NONAME : EAI_AGAIN;
    address->family = hints->family ? hints->family : ndet(2) ? AF_INET : AF_INET6;
    if (address->family == AF_INET) {
        unsigned any = __VERIFIER_nondet_uint();
        memcpy(address->v4, &any, 4);
    } else {
        for (int at = 0; at < 16; at += 4) {
            unsigned any = __VERIFIER_nondet_uint();
            memcpy(address->v6 + at, &any, 4);
        }
    }
    return 0;
}

static int find_host(const char *host, const struct addrinfo *hints, struct sockaddr *address)
{
    unsigned char bytes[16];
    if (!host) {
        if (hints->family == AF_UNSPEC && !__qprover_is_node())
            __qprover_give_up("the order of this host's addresses in `getaddrinfo`");
        address->family = hints->family == AF_UNSPEC ? AF_INET : hints->family;
        if (!(hints->flags & AI_PASSIVE) && address->family == AF_INET)
            memcpy(address->v4, "\177\0\0\1", 4);
        else if (!(hints->flags & AI_PASSIVE))
            address->v6[15] = 1;
        return 0;
    }
    const char *end = __qprover_read_numbers_and_dots(host, bytes);
    if (end && !*end) {
        address->family = hints->family == AF_INET6 ? AF_INET6 : AF_INET;
        if (address->family == AF_INET) {
            memcpy(address->v4, bytes, 4);
            return 0;
        }
        address->v6[10] = address->v6[11] = 255;
        memcpy(address->v6 + 12, bytes, 4);
        return hints->flags & AI_V4MAPPED ? 0 : EAI_ADDRFAMILY;
    }
    if (inet_pton(AF_INET6, host, bytes)) {
        uint32_t words[3];
        memcpy(words, bytes, 12);
        address->family = hints->family == AF_INET ? AF_INET : AF_INET6;
        if (address->family == AF_INET6) {
            memcpy(address->v6, bytes, 16);
            return 0;
        }
        memcpy(address->v4, bytes + 12, 4);
        return !words[0] && !words[1] && words[2] == (is_little_endian() ? 0xffff0000 : 0xffff) ? 0 : EAI_ADDRFAMILY;
    }
    if (strchr(host, '%') || (host[0] == '*' && !host[1]))
        __qprover_give_up("a host with `%` or `*` in `getaddrinfo`");
    if (hints->flags & AI_NUMERICHOST)
        return EAI_NONAME;
    return __qprover_is_node() ? resolve_node(host, hints, address) : resolve_name(hints, address);
}

static int find_port(const char *service, const struct addrinfo *hints, struct sockaddr *address)
{
    unsigned port = 0, digits = 0;
    while (digits < 9 && service[digits] - 48u < 10)
        port = port * 10 + (service[digits++] - 48u);
    if (!service[digits] && digits) {
        address->port[0] = port >> 8;
        address->port[1] = port;
        return hints->type == SOCK_RAW ? EAI_SERVICE : 0;
    }
    if (!(hints->flags & AI_NUMERICSERV) || (service[0] | 32) - 97u >= 26)
        __qprover_give_up("a service that is not a number in `getaddrinfo`");
    return EAI_NONAME;
}

static struct addrinfo *new_entry(const struct addrinfo *hints, int type, const struct sockaddr *address)
{
    struct addrinfo *entry = calloc(1, sizeof *entry + sizeof *address);
    entry->flags = hints->flags;
    entry->family = address->family;
    entry->type = type;
    entry->protocol = type == SOCK_STREAM ? IPPROTO_TCP : type == SOCK_DGRAM ? IPPROTO_UDP : hints->protocol;
    entry->length = address->family == AF_INET ? V4_SIZE : V6_SIZE;
    entry->address = memcpy(entry + 1, address, sizeof *address);
    return entry;
}

int getaddrinfo(const char *host, const char *service, const struct addrinfo *given, struct addrinfo **list)
{
    static const struct addrinfo usual = {AI_V4MAPPED | AI_ADDRCONFIG};
    const struct addrinfo *hints = given ? given : &usual;
    struct sockaddr address = {0};
    if (!host && !service)
        return EAI_NONAME;
    if ((hints->flags & ~AI_KNOWN) || ((hints->flags & AI_CANONNAME) && !host))
        return EAI_BADFLAGS;
    if (hints->family != AF_UNSPEC && hints->family != AF_INET && hints->family != AF_INET6)
        return EAI_FAMILY;

    int implied = hints->protocol == IPPROTO_TCP ? SOCK_STREAM : hints->protocol == IPPROTO_UDP ? SOCK_DGRAM : 0;
    int only = hints->type ? hints->type : implied;
    if (only != SOCK_RAW && ((unsigned)only > SOCK_RAW || (hints->protocol && (!implied || only != implied))))
        __qprover_give_up("this socket type and protocol in `getaddrinfo`");
    int error = service ? find_port(service, hints, &address) : 0;
    if (error || (error = find_host(host, hints, &address)))
        return error;

    struct addrinfo **end = list;
    for (int turn = 0; turn < 3; turn++) {
        int type = turn == 0 ? SOCK_STREAM : turn == 1 ? SOCK_DGRAM : SOCK_RAW;
        if (!only || type == only) {
            *end = new_entry(hints, type, &address);
            end = &(*end)->next;
        }
    }
    if (hints->flags & AI_CANONNAME)
        (*list)->name = strdup(host);
    return 0;
}

void freeaddrinfo(struct addrinfo *list)
{
    for (struct addrinfo *next; list; list = next) {
        next = list->next;
        free(list->name);
        free(list);
    }
}

const char *gai_strerror(int error)
{
    static const char messages[][48] = {
        "Unknown error", "Bad value for ai_flags", "Name or service not known", "Temporary failure in name resolution",
        "Non-recoverable failure in name resolution", "No address associated with hostname", "ai_family not supported",
        "ai_socktype not supported", "Servname not supported for ai_socktype",
        "Address family for hostname not supported", "Memory allocation failure", "System error",
    };
    unsigned index = -(unsigned)error;
    return messages[index < 12 ? index % 12 : 0];
}

int getnameinfo(const struct sockaddr *address, unsigned size, char *host, unsigned host_room, char *service,
                unsigned service_room, int flags)
{
    int family = address && size >= 2 ? address->family : AF_UNSPEC;
    if (!(family == AF_INET && size >= V4_SIZE) && !(family == AF_INET6 && size >= V6_SIZE))
        return EAI_FAMILY;
    if (host && host_room) {
        if (!(flags & NI_NUMERICHOST) || (family == AF_INET6 && address->scope))
            __qprover_give_up("the name of an address or an interface in `getnameinfo`");
        if (flags & NI_NAMEREQD)
            return EAI_NONAME;
        if (!inet_ntop(family, family == AF_INET ? address->v4 : address->v6, host, host_room))
            return EAI_OVERFLOW;
    }
    if (service && service_room) {
        if (!(flags & NI_NUMERICSERV))
            __qprover_give_up("the name of a service in `getnameinfo`");
        if (snprintf(service, service_room, "%d", address->port[0] << 8 | address->port[1]) >= service_room)
            return EAI_OVERFLOW;
    }
    return 0;
}

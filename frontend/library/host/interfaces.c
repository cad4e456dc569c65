// The network interfaces of the host. Beside the loopback one, the adversary picks whether there is one with no
// address, one with IPv4 and one with IPv6, and what their addresses are.

enum { FAMILY_NONE = 0, FAMILY_V4 = 2, FAMILY_V6 = 10, IFF_BROADCAST = 2, LOOPBACK_FLAGS = 0x10049 };

// A `sockaddr_in` has its address where a `sockaddr_in6` has its flow label.
struct interface_address {
    unsigned short family, port;
    unsigned char v4[4], v6[16];
    unsigned scope;
};

// A `struct ifaddrs`, and then what it points to.
struct interface {
    struct interface *next;
    char *name;
    unsigned flags;
    struct interface_address *address, *mask, *broadcast;
    void *data;
    struct interface_address addresses[3];
    char name_text[16];
};

static struct interface *new_interface(int family)
{
    struct interface *it = memset(__qprover_aligned(16, sizeof *it), 0, sizeof *it);
    it->name = it->name_text;
    if (family != FAMILY_NONE) {
        it->address = &it->addresses[0];
        it->mask = &it->addresses[1];
        it->address->family = it->mask->family = family;
    }
    return it;
}

// A network with a broadcast address has room for two hosts at the least.
static inline struct interface *pick_interface(int family)
{
    struct interface *it = new_interface(family);
    __qprover_fill(0, it->name, sizeof it->name_text - 1, sizeof it->name_text - 1);
    it->flags = __qprover_pick(0, 0, 0x7ffff);
    if (family == FAMILY_V6) {
        __qprover_fill(0, it->address->v6, 20, 20);
        __qprover_fill(0, it->mask->v6, 16, 16);
    } else if (family == FAMILY_V4) {
        __qprover_fill(0, it->address->v4, 4, 4);
        __qprover_fill(0, it->mask->v4, 4, 4);
        it->mask->v4[3] &= it->flags & IFF_BROADCAST ? 0xfc : 0xff;
        it->broadcast = &it->addresses[2];
        it->broadcast->family = family;
        __qprover_fill(0, it->broadcast->v4, 4, 4);
    }
    return it;
}

int getifaddrs(struct interface **list)
{
    struct interface *last = *list = new_interface(FAMILY_V4);
    memcpy(last->name, "lo", 2);
    memcpy(last->address->v4, "\177\0\0\1", 4);
    last->mask->v4[0] = 255;
    last->flags = LOOPBACK_FLAGS;
    if (__qprover_pick(0, 0, 1))
        last = last->next = pick_interface(FAMILY_NONE);
    if (__qprover_pick(0, 0, 1))
        last = last->next = pick_interface(FAMILY_V4);
    if (__qprover_pick(0, 0, 1))
        last->next = pick_interface(FAMILY_V6);
    return 0;
}

void freeifaddrs(struct interface *list)
{
    for (struct interface *next; list; list = next) {
        next = list->next;
        __qprover_release(list);
    }
}

unsigned if_nametoindex(const char *name)
{
    __qprover_string(name, -1);
    unsigned index = __qprover_pick(RESULT, 0, INT_MAX);
    return index ? index : fail_somehow() + 1;
}

char *if_indextoname(unsigned index, char *name) { return status_filling(1, name, 15) ? 0 : (name[15] = 0, name); }

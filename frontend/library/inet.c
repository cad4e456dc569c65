// IPv4 and IPv6 addresses, to and from text, and the rest of <netinet/in.h> and <sys/socket.h> that needs no host.

struct in_addr { uint32_t s_addr; };

enum { AF_INET = 2, AF_INET6 = 10 };

// 16 for what is not a hexadecimal digit.
static unsigned digit_value(unsigned char c)
{
    unsigned decimal = c - 48u, letter = (c | 32) - 97u;
    return decimal < 10 ? decimal : letter < 6 ? letter + 10 : 16;
}

// One to four numbers in C's notation, of which the last fills the bytes that are left. Returns where the
// address ends, or null.
const char *__qprover_read_numbers_and_dots(const char *s, unsigned char *address)
{
    for (int at = 0; at < 4 && digit_value(*s) < 10; at++, s++) {
        unsigned base = *s != '0' ? 10 : (s[1] | 32) == 'x' && digit_value(s[2]) < 16 ? 16 : 8;
        unsigned long long value = 0;
        for (s += base == 16 ? 2 : 0; digit_value(*s) < base && !(value >> 32); s++)
            value = value * base + digit_value(*s);
        if (value >> (*s == '.' ? 8 : 32 - 8 * at))
            return 0;
        if (*s != '.') {
            for (int i = 3; i >= at; i--, value >>= 8)
                address[i] = value;
            return s;
        }
        address[at] = value;
    }
    return 0;
}

static int read_loose(const char *text, void *address)
{
    unsigned char bytes[4];
    const char *end = __qprover_read_numbers_and_dots(text, bytes);
    if (!end || (*end && *end != ' ' && *end - 9u >= 5))
        return 0;
    if (address)
        memcpy(address, bytes, 4);
    return 1;
}

// Four decimal numbers with no leading zeros.
static int read_v4(const char *s, unsigned char *address)
{
    for (int at = 0; at < 4; at++) {
        unsigned value = digit_value(*s++);
        if (value >= 10)
            return 0;
        while (value && value < 256 && digit_value(*s) < 10)
            value = value * 10 + digit_value(*s++);
        if (value > 255 || *s++ != (at < 3 ? '.' : 0))
            return 0;
        address[at] = value;
    }
    return 1;
}

static int read_v6(const char *s, unsigned char *address)
{
    // `gap` is the number of bytes before the "::".
    int size = 0, gap = -1;
    if (s[0] == ':' && s[1] == ':')
        gap = 0, s += 2;
    while (*s) {
        unsigned value = 0, digits = 0;
        while (digits < 4 && digit_value(s[digits]) < 16)
            value = value * 16 + digit_value(s[digits++]);
        if (s[digits] == '.') {
            if (size > 12 || !read_v4(s, address + size))
                return 0;
            size += 4;
            break;
        }
        if (!digits || size == 16)
            return 0;
        address[size++] = value >> 8;
        address[size++] = value;
        s += digits;
        if (s[0] == ':' && s[1] == ':' && gap < 0)
            gap = size, s += 2;
        else if (*s && (*s++ != ':' || !*s))
            return 0;
    }
    if (gap < 0 || size == 16)
        return gap < 0 && size == 16;
    memmove(address + gap + 16 - size, address + gap, size - gap);
    memset(address + gap, 0, 16 - size);
    return 1;
}

// The writers have only counted loops, so that a call whose result is only printed is sliced away.
static char *write_digit(char *to, unsigned value, unsigned unit, unsigned base)
{
    *to = "0123456789abcdef"[value / unit % base];
    return to + ((value >= unit) | (unit == 1));
}

static char *write_v4(char *to, const unsigned char *address)
{
    for (int at = 0; at < 4; at++) {
        to = write_digit(to, address[at], 100, 10);
        to = write_digit(to, address[at], 10, 10);
        to = write_digit(to, address[at], 1, 10);
        *to++ = at < 3 ? '.' : 0;
    }
    return to;
}

static char *write_v6(char *to, const unsigned char *address)
{
    // The first of the longest runs of two or more zero groups becomes "::".
    int gap = -1, gap_end = 0;
    for (int at = 0, start = 0; at < 8; at++) {
        if (address[2 * at] | address[2 * at + 1])
            start = at + 1;
        else if (at + 1 - start > gap_end - gap)
            gap = start, gap_end = at + 1;
    }
    int has_v4 = gap == 0 && (gap_end == 6 || (gap_end == 5 && (address[10] & address[11]) == 255));
    for (int at = 0; at < 8; at++) {
        if (at == gap)
            *to++ = ':', *to++ = ':';
        if (at >= gap && at < gap_end)
            continue;
        if (at != 0 && at != gap_end)
            *to++ = ':';
        if (at == 6 && has_v4)
            return write_v4(to, address + 12);
        for (int digit = 0; digit < 4; digit++)
            to = write_digit(to, address[2 * at] * 256u | address[2 * at + 1], 0x1000 >> 4 * digit, 16);
    }
    *to++ = 0;
    return to;
}

int inet_aton(const char *text, struct in_addr *address) { return read_loose(text, address); }

uint32_t inet_addr(const char *text)
{
    uint32_t address;
    return read_loose(text, &address) ? address : -1;
}

char *inet_ntoa(struct in_addr address)
{
    static char text[16];
    write_v4(text, (unsigned char *)&address);
    return text;
}

int inet_pton(int family, const char *text, void *address)
{
    unsigned char bytes[16];
    if (family != AF_INET && family != AF_INET6)
        return fail(EAFNOSUPPORT);
    if (!(family == AF_INET ? read_v4(text, bytes) : read_v6(text, bytes)))
        return 0;
    memcpy(address, bytes, family == AF_INET ? 4 : 16);
    return 1;
}

const char *inet_ntop(int family, const void *address, char *to, unsigned room)
{
    char text[46];
    if (family != AF_INET && family != AF_INET6) {
        errno = EAFNOSUPPORT;
        return 0;
    }
    size_t size = (family == AF_INET ? write_v4(text, address) : write_v6(text, address)) - text;
    if (size > room) {
        errno = ENOSPC;
        return 0;
    }
    memcpy(to, text, size);
    to[size - 1] = 0;
    return to;
}

const unsigned char in6addr_any[16] = {0};
const unsigned char in6addr_loopback[16] = {[15] = 1};

struct cmsghdr {
    size_t length;
    int level, type;
};

// CMSG_NXTHDR.
struct cmsghdr *__cmsg_nxthdr(struct msghdr *message, struct cmsghdr *item)
{
    size_t room = message->msg_controllen - (size_t)((char *)item - (char *)message->msg_control);
    size_t step = (item->length + sizeof(size_t) - 1) & -sizeof(size_t);
    if (item->length < sizeof *item || item->length > room || step + sizeof *item > room)
        return 0;
    return (struct cmsghdr *)((char *)item + step);
}

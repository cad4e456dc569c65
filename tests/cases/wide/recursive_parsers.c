/* Parsers that call themselves, as deep as the packet says. With SLACK, each reads or writes one byte too far. */
#include <qprover.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if STYLE == 1
/* The recursion returns a cursor. */
static const uint8_t *skip(const uint8_t *at, const uint8_t *end)
{
    if (at >= end)
        return NULL;
    uint8_t kind = *at++;
    if (kind < 0x80)
        return at;
    if (kind < 0xa0) {
        for (int items = kind & 15; items && at; items--)
            at = skip(at, end);
        return at;
    }
    if (at >= end)
        return NULL;
    size_t length = *at++;
    return length > (size_t)(end - at) ? NULL : at + length;
}

int main(void)
{
    uint8_t packet[256];
    ssize_t size = read(0, packet, sizeof packet);
    const uint8_t *rest = size > 0 ? skip(packet, packet + size) : NULL;
    return rest && rest < packet + size + SLACK ? *rest : 0;
}
#elif STYLE == 2
/* Two functions call each other, and share a cursor into a string. */
static const char *cursor;
static unsigned sum(void);

static unsigned term(void)
{
    unsigned value = 0;
    if (*cursor == '(') {
        cursor++;
        value = sum();
        if (SLACK || *cursor == ')')
            cursor++;
        return value;
    }
    while (*cursor >= '0' && *cursor <= '9')
        value = value * 10 + (*cursor++ - '0');
    return value;
}

static unsigned sum(void)
{
    unsigned value = term();
    while (*cursor == '+') {
        cursor++;
        value += term();
    }
    return value;
}

int main(void)
{
    char line[256];
    ssize_t size = read(0, line, sizeof line - 1);
    if (size < 0)
        return 1;
    line[size] = 0;
    cursor = line;
    return sum() > 3;
}
#elif STYLE == 3
/* Each level hands the next a span of its own, into a packet of any size on the heap. */
struct span {
    const uint8_t *start;
    size_t size;
};

static int walk(struct span *span)
{
    while (span->size >= 2 - SLACK) {
        size_t length = span->start[1];
        if (length > span->size - 2)
            return -1;
        struct span inner = {span->start + 2, length};
        if (span->start[0] & 0x20 && walk(&inner))
            return -1;
        span->start += 2 + length;
        span->size -= 2 + length;
    }
    return 0;
}

int main(void)
{
    size_t size = ndet(1500) + 1;
    uint8_t *packet = malloc(size);
    struct span whole = {packet, size};
    int status = read(0, packet, size) != (ssize_t)size || walk(&whole);
    free(packet);
    return status;
}
#else
/* The caller's index depends on how much the recursion has written. */
static int expand(const uint8_t *message, int size, int at, char *name, int room)
{
    for (int used = 0; at < size;) {
        int length = message[at++];
        if (!length)
            return used;
        if (length >= 192) {
            int target = at < size ? (length & 63) << 8 | message[at] : at;
            int more = target < at - 1 ? expand(message, size, target, name + used, room - used) : -1;
            return more < 0 ? -1 : used + more;
        }
        if (length > size - at || length + 1 >= room - used + SLACK)
            return -1;
        memcpy(name + used, message + at, length);
        used += length;
        name[used++] = '.';
        at += length;
    }
    return -1;
}

int main(void)
{
    uint8_t message[512];
    char name[256];
    int length = expand(message, read(0, message, sizeof message), 12, name, sizeof name);
    if (length >= 0)
        name[length] = 0;
    return length;
}
#endif

// RUN: -D STYLE=1 -D SLACK=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=1 -D SLACK=1 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1
//
// RUN: -D STYLE=2 -D SLACK=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=2 -D SLACK=1 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1
//
// RUN: -D STYLE=3 -D SLACK=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=3 -D SLACK=1 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1
//
// RUN: -D STYLE=4 -D SLACK=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=4 -D SLACK=1 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1

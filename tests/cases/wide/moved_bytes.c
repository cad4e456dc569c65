/* Bytes are read, copied and moved at offsets and in numbers that the adversary picks. */
#include <arpa/inet.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef SLACK
#define SLACK 0
#endif

#if STYLE == 1
static int read_fully(void *to, size_t size)
{
    for (char *at = to; size;) {
        ssize_t got = read(0, at, size);
        if (got <= 0)
            return 0;
        at += got;
        size -= got;
    }
    return 1;
}

int main(void)
{
    uint16_t length;
    char body[513];
    if (!read_fully(&length, sizeof length) || (length = ntohs(length)) > 512 + SLACK || !read_fully(body, length))
        return 1;
    body[length] = 0;
    return 0;
}
#elif STYLE == 2
struct connection {
    const char *peer;
    size_t used;
    char input[200];
};

int main(void)
{
    struct connection *it = calloc(1, sizeof *it);
    it->peer = "server";
    for (ssize_t got; (got = read(0, it->input + it->used, sizeof it->input + SLACK - it->used)) > 0;) {
        it->used += got;
        size_t frame = 1 + (unsigned char)it->input[0];
        if (frame <= it->used) {
            it->used -= frame;
            memmove(it->input, it->input + frame, it->used);
        }
    }
    return *it->peer;
}
#else
struct attribute {
    uint16_t length, type;
};

uint32_t mtu;

int main(void)
{
    uint32_t message[64];
    int left = read(0, message, sizeof message);
    struct attribute *at = (void *)message;
    while (left >= 4 && at->length >= 4 && at->length <= left) {
        if (at->type == 4 && at->length >= 8 - 4 * SLACK)
            memcpy(&mtu, at + 1, sizeof mtu);
        left -= (at->length + 3) & ~3;
        at = (void *)((char *)at + ((at->length + 3) & ~3));
    }
    return 0;
}
#endif

// RUN: -D STYLE=1 -D SLACK=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=1 -D SLACK=1 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1

// RUN: -D STYLE=2 -D SLACK=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=2 -D SLACK=1 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1

// RUN: -D STYLE=3 -D SLACK=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=3 -D SLACK=1 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1

/* Parsers with more cursors and lengths than polyhedra can afford, and scans that rest on what a byte is. */
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifndef SLACK
#define SLACK 0
#endif

#if STYLE == 1
/* A compressed name is copied to a buffer, once for each record. */
static int expand(const uint8_t *message, int size, int at, char *name, int room)
{
    int used = 0, after = -1, hops = 0;
    for (;;) {
        if (at >= size)
            return -1;
        int length = message[at++];
        if (!length)
            break;
        if ((length & 0xc0) == 0xc0) {
            if (at >= size || ++hops > 10)
                return -1;
            after = after < 0 ? at + 1 : after;
            at = (length & 63) << 8 | message[at];
            continue;
        }
        if (length > 63 || at + length > size || used + length + 1 >= room + SLACK)
            return -1;
        memcpy(name + used, message + at, length);
        used += length;
        name[used++] = '.';
        at += length;
    }
    name[used] = 0;
    return after < 0 ? at : after;
}

int main(void)
{
    uint8_t message[512];
    char name[256];
    int size = read(0, message, sizeof message), at = 12;
    for (int records = size < 12 ? 0 : message[7]; records; records--) {
        at = expand(message, size, at, name, sizeof name);
        if (at < 0 || at + 10 > size)
            return 1;
        at += 10 + (message[at + 8] << 8 | message[at + 9]);
        if (at > size)
            return 1;
    }
    return 0;
}
#elif STYLE == 2
/* A priority is read digit by digit, and picks an entry of two tables. */
static const char *levels[] = { "emerg", "alert", "crit", "err", "warn", "notice", "info", "debug" };
static unsigned counts[24];

int main(void)
{
    char line[1025], *at = line;
    ssize_t size = read(0, line, sizeof line - 1);
    if (size < 0)
        return 1;
    line[size] = 0;
    int priority = 0;
    while (isdigit((unsigned char)*at)) {
        priority = priority * 10 + *at++ - '0';
        if (priority > 191 + SLACK)
            return 1;
    }
    counts[priority >> 3]++;
    return puts(levels[priority & 7]) < 0;
}
#else
/* A name from a request is put after a directory. */
int main(void)
{
    char request[200], path[210 - SLACK];
    ssize_t size = read(0, request, sizeof request - 1);
    if (size < 0)
        return 1;
    request[size] = 0;
    strcpy(path, "/srv/tftp/");
    strcat(path, request);
    return puts(path) < 0;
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

/* Parsers that note each field in an array of structs, and read the fields later. With SLACK, each goes one byte too far. */
#include <stdint.h>
#include <string.h>
#include <unistd.h>

int main(void)
{
    uint8_t packet[512];
    int size = read(0, packet, sizeof packet), count = 0, flags = 0;
#if STYLE == 1
    struct {
        const uint8_t *start;
        size_t length;
    } options[16];
    for (int at = 0; at + 2 <= size && count < 16; at += 2 + packet[at + 1]) {
        if (packet[at + 1] > size - at - 2 + SLACK)
            return 1;
        options[count].length = packet[at + 1];
        options[count++].start = packet + at + 2;
    }
    for (int i = 0; i < count; i++) {
        uint8_t value[256] = {0};
        memcpy(value, options[i].start, options[i].length);
        flags |= value[0];
    }
#elif STYLE == 2
    struct {
        int start, end;
    } tokens[32];
    for (int at = 0; at < size && count < 32; at++, count++) {
        tokens[count].start = at;
        while (at < size && packet[at] != ',')
            at++;
        tokens[count].end = at + SLACK;
    }
    for (int i = 0; i < count; i++)
        for (int at = tokens[i].start; at < tokens[i].end; at++)
            flags |= packet[at];
#else
    struct option {
        int kind;
        const uint8_t *value;
    } options[16];
    for (int at = 0; at + 3 <= size && count < 16; at += 3 + packet[at + 1]) {
        struct option *next = &options[count++];
        next->kind = packet[at];
        next->value = packet + at + 2;
    }
    while (count--)
        if (options[count].kind == 53)
            flags |= options[count].value[SLACK];
#endif
    return flags;
}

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

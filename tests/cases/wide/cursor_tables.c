/* Parsers that note where each field starts, and read the fields later. With SLACK, each goes one step too far. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if STYLE == 1
/* The table ends with a null pointer. */
int main(void)
{
    char line[256], *words[33];
    int count = 0;
    ssize_t size = read(0, line, sizeof line - 1);
    if (size < 0)
        return 1;
    line[size] = 0;
    for (char *at = line; count < 32 + SLACK;) {
        while (*at == ' ')
            at++;
        if (!*at)
            break;
        words[count++] = at;
        while (*at && *at != ' ')
            at++;
        if (*at)
            *at++ = 0;
    }
    words[count] = NULL;
    size_t total = 0;
    for (char **word = words; *word; word++)
        total += strlen(*word);
    return total > 9;
}
#elif STYLE == 2
/* It is filled through a pointer, and read at known places. */
int main(void)
{
    static char sentence[200];
    char *fields[20], **next = fields;
    if (read(0, sentence, sizeof sentence - 1) < 0)
        return 1;
    for (char *field = strtok(sentence, ","); field && next < fields + 20 + SLACK; field = strtok(NULL, ","))
        *next++ = field;
    return next - fields >= 3 && strcmp(fields[0], "GPGGA") == 0 && atoi(fields[2]) > 0;
}
#else
/* It lies in one struct with its buffer. */
static struct {
    uint8_t bytes[512];
    const uint8_t *options[40];
    unsigned count;
} packet;

int main(void)
{
    int size = read(0, packet.bytes, sizeof packet.bytes), flags = 0;
    for (int at = 0; at + 2 <= size && packet.count < 40; at += 2 + packet.bytes[at + 1])
        packet.options[packet.count++] = packet.bytes + at;
    for (unsigned i = 0; i < packet.count + SLACK; i++)
        flags |= packet.options[i][1];
    return flags;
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

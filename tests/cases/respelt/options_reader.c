/* The options of a packet, read through a cursor in a struct. */
#include <qprover.h>
#include <stddef.h>
#include <stdint.h>

extern void receive(uint8_t *buffer, size_t size);

struct reader { const uint8_t *data; size_t at, size; };

unsigned segment_size;

static bool has(const struct reader *reader, size_t count) { return count <= reader->size - reader->at; }
static uint8_t take(struct reader *reader) { return reader->data[reader->at++]; }

int main(void)
{
    uint8_t packet[256];
    if (coin(0.25))
        return 2;
    receive(packet, sizeof packet);
    struct reader reader = {packet, 0, sizeof packet};
    while (has(&reader, 1)) {
        uint8_t kind = take(&reader);
        if (kind < 2)
            continue;
#ifndef HASTY
        if (!has(&reader, 1))
            return 1;
#endif
        uint8_t length = take(&reader);
        if (length > 8 || !has(&reader, length))
            return 1;
        if (kind == 2 && length == 2) {
            segment_size = take(&reader) << 8;
            segment_size |= take(&reader);
        } else {
            reader.at += length;
        }
    }
    return 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D HASTY --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 3/4
// WHY: an option may start in the last byte

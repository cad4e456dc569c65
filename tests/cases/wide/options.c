/* Walk the options of a packet whose bytes the adversary picks. With HASTY, a length is read without a check. */
#include <qprover.h>
#include <stddef.h>
#include <stdint.h>

#ifndef SIZE
#define SIZE 256
#endif

enum { END, PAD, SEGMENT_SIZE, LONGEST = 10 };

extern void receive(uint8_t *buffer, size_t size);

unsigned segment_size;

static int parse(const uint8_t *option, size_t size)
{
    size_t at = 0;
    while (at < size && option[at] != END) {
        if (option[at] == PAD) {
            at++;
            continue;
        }
#ifndef HASTY
        if (size - at < 2)
            return 1;
#endif
        size_t length = option[at + 1];
        if (length < 2 || length > LONGEST || length > size - at)
            return 1;
        if (option[at] == SEGMENT_SIZE && length == 4)
            segment_size = option[at + 2] << 8 | option[at + 3];
        at += length;
    }
    return 0;
}

int main(void)
{
    for (int try = 0; try < 3; try++) {
        if (coin(0.2))
            continue;
        uint8_t packet[SIZE];
        receive(packet, SIZE);
        return parse(packet, SIZE);
    }
    return 2;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0
// WHY: every read is at an offset that was checked against the size

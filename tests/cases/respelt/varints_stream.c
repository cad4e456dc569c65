/* wide/varints.c, with a decoder that is fed byte by byte. */
#include <qprover.h>
#include <stdint.h>

struct decoder {
    uint64_t value;
    unsigned bytes;
};

uint64_t total;

static void feed(struct decoder *decoder, uint8_t byte)
{
    decoder->value += (uint64_t)(byte % 128) << 7 * decoder->bytes++;
    if (byte < 128) {
        total += decoder->value;
        *decoder = (struct decoder){0};
    }
}

int main(void)
{
    struct decoder decoder = {0};
    for (int left = 256; left > 0; left--)
        feed(&decoder, uniform(256));
    return 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0.11415700588000234703

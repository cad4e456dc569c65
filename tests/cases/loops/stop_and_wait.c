/* Stop-and-wait with 16-bit sequence numbers that start anywhere. Both ends add up the words that they handle. */
#include <qprover.h>
#include <stdint.h>

#ifndef WORDS
#define WORDS 4000000000
#endif
#ifndef TRIES
#define TRIES 6
#endif
#ifndef LOSS
#define LOSS 0.01
#endif

extern unsigned __VERIFIER_nondet_uint(void);

uint32_t sent_sum, received_sum;
static uint16_t next, expected;

static bool exchange(uint32_t word)
{
    if (coin(LOSS))
        return false;
    if (next == expected) {
        received_sum += word;
        expected++;
    }
    return !coin(LOSS);
}

int main(void)
{
    next = expected = __VERIFIER_nondet_uint();
    for (uint64_t count = 0; count < WORDS; count++, next++) {
        uint32_t word = __VERIFIER_nondet_uint();
        sent_sum += word;
        for (int tries = 1; !exchange(word); tries++)
            if (tries == TRIES)
                return 1;
    }
    return 0;
}

// RUN: --prop 'Pmax sent_sum != received_sum'
// ENGINE: game
// VALUE: 0.0035418763070918933253
// WHY: LOSS^TRIES (1 - (1 - f)^WORDS) / f with f = (1 - (1 - LOSS)^2)^TRIES

/* loops/stop_and_wait.c, with an alternating bit, counting down. */
#include <qprover.h>
#include <stdint.h>

unsigned __VERIFIER_nondet_uint(void);

uint32_t sent_sum, received_sum;

int main(void)
{
    bool bit = false, wanted = false;
    for (uint32_t left = 4000000000u; left; left--, bit = !bit) {
        uint32_t word = __VERIFIER_nondet_uint();
        int tries = 6;
        sent_sum += word;
        for (;;) {
            if (coin(0.99)) {
                if (bit == wanted)
                    received_sum += word, wanted = !wanted;
                if (coin(0.99))
                    break;
            }
            if (--tries == 0)
                return 1;
        }
    }
    return 0;
}

// RUN: --prop 'Pmax sent_sum != received_sum'
// ENGINE: game
// VALUE: 0.0035418763070918933253
// WHY: LOSS^TRIES (1 - (1 - f)^WORDS) / f with f = (1 - (1 - LOSS)^2)^TRIES

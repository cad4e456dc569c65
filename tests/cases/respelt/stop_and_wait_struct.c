/* loops/stop_and_wait.c, with packets in a struct, numbered by the counter. */
#include <qprover.h>
#include <stdint.h>

unsigned __VERIFIER_nondet_uint(void);

struct packet {
    uint32_t number, word;
};

uint32_t sent_sum, received_sum;

static void deliver(const struct packet *packet)
{
    static uint32_t expected;
    if (packet->number != expected)
        return;
    expected++;
    received_sum += packet->word;
}

int main(void)
{
    struct packet packet = {0};
    do {
        int tries = 0;
        sent_sum += packet.word = __VERIFIER_nondet_uint();
    again:
        if (tries++ == 6)
            return 1;
        if (coin(0.01))
            goto again;
        deliver(&packet);
        if (coin(0.01))
            goto again;
    } while (++packet.number < 4000000000u);
    return 0;
}

// RUN: --prop 'Pmax sent_sum != received_sum'
// ENGINE: game
// VALUE: 0.0035418763070918933253
// WHY: LOSS^TRIES (1 - (1 - f)^WORDS) / f with f = (1 - (1 - LOSS)^2)^TRIES

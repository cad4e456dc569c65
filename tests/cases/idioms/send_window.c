/* Sequence numbers start anywhere and wrap around, and what is in flight stays within the window. Apart from that, the
 * last segment is lost with probability 0.1. */
#include <assert.h>
#include <qprover.h>
#include <stdint.h>
#include <stdlib.h>

extern unsigned __VERIFIER_nondet_uint(void);

struct counters {
    uint64_t sent, acknowledged, in_flight;
};

int main(void)
{
#if STYLE == 1
    uint32_t oldest = __VERIFIER_nondet_uint(), next = oldest;
    while (ndet(2)) {
        if (next - oldest + SEGMENT <= 65535)
            next += 1460;
        uint32_t ack = __VERIFIER_nondet_uint();
        if ((int32_t)(ack - oldest) > 0 && (int32_t)(next - ack) >= 0)
            oldest = ack;
        assert(next - oldest <= 65535);
    }
#else
    struct counters *it = calloc(1, sizeof *it);
    while (ndet(2)) {
        if (ndet(2))
            it->sent++, it->in_flight++;
        else if (it->in_flight)
            it->in_flight--, it->acknowledged++;
    }
    assert(it->sent == it->acknowledged + it->in_flight);
#endif
    assert(!coin(0.1));
    return 0;
}

// RUN: -D STYLE=1 -D SEGMENT=1460 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/10

// RUN: -D STYLE=1 -D SEGMENT=1200 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
// WHY: the test takes a segment for shorter than it is, and lets the 45th through

// RUN: -D STYLE=2 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/10

// Just differences of the clock matter. Its start lies in memory, or it is split into seconds and the rest.
#include <stdint.h>

bool fail = true;
static struct { uint64_t start, up_ms; uint8_t options[40]; } kernel;

static uint64_t now_ms(void)
{
#ifdef SPLIT
    uint64_t ms = kernel.start + kernel.up_ms;
    long seconds = ms / 1000, nanoseconds = ms % 1000 * 1000000;
    return seconds * 1000 + nanoseconds / 1000000;
#else
    return (kernel.start + kernel.up_ms / 1000) * 1000 + kernel.up_ms % 1000;
#endif
}

int main(void)
{
    kernel.options[ndet(2)] = 1;
    kernel.start = __VERIFIER_nondet_ulong();
    for (int try = 0; try < 3 && fail; try++) {
        uint64_t sent = now_ms(), waited;
        while (fail && (waited = now_ms() - sent) < 1000) {
            if (coin(0.5))
                fail = false;
            kernel.up_ms += 1000 - waited;
        }
    }
    return 0;
}

// RUN: --prop 'Pmax fail'
// ENGINE: game
// VALUE: 1/8
// STATES: 20
//
// RUN: --prop 'Pmax fail' -D SPLIT --wrapv
// ENGINE: game
// VALUE: 1/8
// STATES: 20

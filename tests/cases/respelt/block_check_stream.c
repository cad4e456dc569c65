/* wide/block_check.c, with a receiver that stores nothing. */
#include <qprover.h>
#include <stdint.h>

uint8_t __VERIFIER_nondet_uchar(void);

static uint8_t sum;
static bool is_damaged;
bool fooled;

static uint8_t transmit(uint8_t byte)
{
    uint8_t seen = coin(0.01) ? byte ^ uniform(256) : byte;
    is_damaged |= seen != byte;
    sum ^= seen;
    return seen;
}

int main(void)
{
    uint8_t check = 2 ^ 61;
    if (transmit(2) != 2 || transmit(61) != 61)
        return 1;
    for (int i = 0; i < 61; i++) {
        uint8_t byte = __VERIFIER_nondet_uchar();
        check ^= byte;
        transmit(byte);
    }
    transmit(check);
    fooled = is_damaged && sum == 0;
    return 0;
}

// RUN: --prop 'Pmax fooled'
// ENGINE: game
// VALUE: 0.00048810741006788415334

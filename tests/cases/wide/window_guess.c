/* A blind attacker guesses a sequence number before it is drawn, and wins if the guess lies in the receive window. */
#include <qprover.h>
#include <stdint.h>
#include <stdlib.h>

bool hit;

static uint32_t initial_number(void) { return (uint32_t) (rand() & 0xffff) << 16 | (rand() & 0xffff); }

int main(void)
{
#if STYLE == 1
    uint32_t guess = __VERIFIER_nondet_uint(), next = initial_number();
    hit = guess - next < 65535;
#elif STYLE == 2
    uint32_t guess = __VERIFIER_nondet_uint(), next = rand();
    if (guess >= next && guess < next + 4096)
        hit = true;
#elif STYLE == 5
    uint32_t guess = __VERIFIER_nondet_uint();
    hit = guess - rand() < 65535;
#elif STYLE == 3
    uint32_t guess = __VERIFIER_nondet_uint();
    int32_t distance = guess - initial_number();
    hit = -1000 <= distance && distance <= 1000;
#else
    uint32_t next = initial_number(), guess = __VERIFIER_nondet_uint();
    hit = guess - next < 65535;
#endif
    return 0;
}

// RUN: -D STYLE=1 --prop 'Pmax hit'
// ENGINE: game
// VALUE: 65535/4294967296
//
// RUN: -D STYLE=2 --prop 'Pmax hit'
// ENGINE: game
// VALUE: 4096/2147483648
//
// RUN: -D STYLE=3 --prop 'Pmax hit'
// ENGINE: game
// VALUE: 2001/4294967296
//
// RUN: -D STYLE=4 --prop 'Pmax hit'
// ENGINE: game
// VALUE: 1
// WHY: this guess comes after the draw, and so the adversary sees it
//
// RUN: -D STYLE=5 --prop 'Pmax hit'
// ENGINE: game
// VALUE: 65535/2147483648
// WHY: a guess near an end of the range of `rand` has worse odds, each its own

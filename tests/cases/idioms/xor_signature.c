/* Two logs keep a running XOR of 1,000 records of any content. The copy misses one in a thousand. */
#include <qprover.h>
#include <stdint.h>

extern unsigned __VERIFIER_nondet_uint(void);

uint32_t original, copy;

int main(void)
{
    for (int i = 0; i < 1000; i++) {
        uint32_t record = __VERIFIER_nondet_uint();
        original ^= record;
        if (!coin(0.001))
            copy ^= record;
    }
    return 0;
}

// RUN: --prop 'Pmax original != copy'
// ENGINE: game
// VALUE: 0.63230457522903595537
// WHY: 1 - 0.999^1000: the adversary picks 1 until a record is missed, and 0 from then on

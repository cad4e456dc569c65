/* A deadline on a millisecond counter that is about to wrap. */
#include <qprover.h>

bool expired_at_once;

int main(void)
{
    unsigned long now = 0xffffff00ul + 32ul * uniform(8);
    unsigned long deadline = now + 100;
    expired_at_once = now >= deadline;
    return 0;
}

// RUN: --compile-commands db_arm_long.json --prop 'Pmax expired_at_once'
// VALUE: 3/8
// WHY: long has 32 bits, so the sum wraps for the offsets 160, 192 and 224; each of the 8 draws folded to a constant by arm-none-eabi-gcc 12 and clang 14

/* A receiver reads a signal level from an 8-bit register, and takes a negative level for a weak link. */
#include <qprover.h>

bool weak;

int main(void)
{
    char level = (char)(uniform(16) * 16);
    weak = level < 32;
    return 0;
}

// RUN: --compile-commands db_arm_char.json --prop 'Pmax weak'
// VALUE: 1/8
// WHY: char is unsigned on ARM, so just 0 and 16 are below 32; each of the 16 draws folded to a constant by arm-none-eabi-gcc 12 and clang 14

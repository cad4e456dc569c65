/* A hash shifts each character into the top of a long. */
#include <qprover.h>

bool high;

int main(void)
{
    char c = (char)(32 * uniform(8));
    long hash = (long)c * 0x100000000L;
    high = hash > 0x5000000000L;
    return 0;
}

// RUN: --target aarch64-linux-gnu --prop 'Pmax high'
// VALUE: 5/8
// WHY: char is unsigned and long has 64 bits, so 96 to 224; each of the 8 draws folded to a constant by aarch64-linux-gnu-gcc 12 and clang 14

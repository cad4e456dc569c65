/* A retry is due after a delay that is read from a byte, on a counter that is about to wrap. */
#include <qprover.h>

bool wrapped;

int main(void)
{
    char delay = (char)(32 * uniform(8));
    unsigned long now = 0xffffffffUL - 100;
    unsigned long due = now + delay;
    wrapped = due < 1000;
    return 0;
}

// RUN: --target arm-none-eabi --prop 'Pmax wrapped'
// VALUE: 1/2
// WHY: char is unsigned and long has 32 bits, so 128, 160, 192 and 224 wrap; each of the 8 draws folded to a constant by arm-none-eabi-gcc 12 and clang 14

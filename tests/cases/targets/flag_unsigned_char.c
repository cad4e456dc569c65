/* Bytes below the space are taken for control characters. */
#include <qprover.h>

bool control;

int main(void)
{
    char c = (char)(uniform(8) << 5);
    control = c < ' ';
    return 0;
}

// RUN: --compile-commands flag_unsigned_char.json --prop 'Pmax control'
// VALUE: 1/8
// WHY: with an unsigned char just 0 is below 32; each of the 8 draws folded to a constant by gcc 12 with that flag

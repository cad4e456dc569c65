/* The size of a table is computed with no check for overflow. */
#include <qprover.h>
#include <stddef.h>

bool too_small;

int main(void)
{
    size_t count = (size_t)1 << (26 + uniform(5));
    size_t bytes = count * 16;
    too_small = bytes < count;
    return 0;
}

// RUN: --compile-commands flag_m32.json --prop 'Pmax too_small'
// VALUE: 3/5
// WHY: size_t has 32 bits, so 2^28, 2^29 and 2^30 entries wrap to 0; each of the 5 draws folded to a constant by gcc 12 with that flag

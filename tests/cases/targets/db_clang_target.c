/* A length field is compared with the room that is left, which is -1 after an error. */
#include <qprover.h>

bool accepted;

int main(void)
{
    long room = 100L * uniform(5) - 1;
    unsigned length = 250;
    accepted = length <= room;
    return 0;
}

// RUN: --compile-commands db_clang_target.json --prop 'Pmax accepted'
// VALUE: 3/5
// WHY: long has 32 bits, so the comparison is unsigned and -1 passes with 299 and 399; each of the 5 draws folded to a constant by clang 14

/* A code from the wire is stored in an enum before it is checked. */
#include <qprover.h>

enum command { PING, READ, WRITE };

bool valid;

int main(void)
{
    enum command command = (enum command)(128 * uniform(8));
    valid = command <= WRITE;
    return 0;
}

// RUN: --compile-commands flag_short_enums.json --prop 'Pmax valid'
// VALUE: 1/2
// WHY: the enum has one byte, so each multiple of 256 becomes PING; each of the 8 draws folded to a constant by gcc 12 with that flag

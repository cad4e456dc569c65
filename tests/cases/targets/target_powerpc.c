/* A length is copied from the wire with no change of byte order. */
#include <qprover.h>
#include <stdint.h>
#include <string.h>

bool too_long;

int main(void)
{
    uint8_t wire[2] = {(uint8_t)uniform(8), 0x40};
    uint16_t length;
    memcpy(&length, wire, sizeof length);
    too_long = length > 1500;
    return 0;
}

// RUN: --target powerpc-linux-gnu --prop 'Pmax too_long'
// VALUE: 1/4
// WHY: the first byte is the high one, so 0x640 and 0x740; each of the 8 draws folded to a constant by clang 14 for that target

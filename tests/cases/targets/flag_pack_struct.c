/* A frame that is shorter than its header is dropped. */
#include <qprover.h>
#include <stdint.h>

struct header {
    uint8_t type;
    uint32_t sequence;
    uint16_t length;
};

bool dropped;

int main(void)
{
    unsigned received = uniform(16);
    dropped = received < sizeof(struct header);
    return 0;
}

// RUN: --compile-commands flag_pack_struct.json --prop 'Pmax dropped'
// VALUE: 7/16
// WHY: the packed header has 7 bytes; each of the 16 draws folded to a constant by gcc 12 with that flag

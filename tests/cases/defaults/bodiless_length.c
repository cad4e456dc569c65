/* Reads a whole header through the address of its first member. */
#include <qprover.h>
#include <stdint.h>
#include <unistd.h>

struct header {
    uint16_t opcode, block;
};

bool wrong_block;

int main(void)
{
    struct header header = {0, 1};
    if (coin(0.9) && read(0, &header.opcode, sizeof header) == sizeof header)
        wrong_block = header.block != 1;
    return 0;
}

// RUN: --prop 'Pmax wrong_block'
// ENCLOSES: 9/10
// WHY: gcc, with the input `abcd`, sets `wrong_block` whenever the packet arrives

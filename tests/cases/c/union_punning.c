/* A union is written through one member and read through another, little-endian. */
#include <stdint.h>

union address { uint32_t word; uint16_t half[2]; uint8_t octet[4]; int8_t sign[4]; } addr;
int negative;

int main(void)
{
    addr.word = 0x0100007f;
    if (coin(0.3))
        addr.octet[0]++;
    if (coin(0.2))
        addr.half[1] = 0x00ff;
    if (coin(0.1))
        addr.word <<= 8;
    for (int i = 0; i < 4; i++)
        negative += addr.sign[i] < 0;
    return 0;
}

// RUN: --prop 'Pmax addr.word == 0x00ff0080'
// VALUE: 27/500
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmin negative == 1'
// VALUE: 19/50
// WHY: exact: compiled by gcc and run down every choice

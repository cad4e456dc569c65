/* One byte of each struct is hit at random: packed and aligned decide whether it is padding. */
#include <stdint.h>

struct __attribute__((packed)) tight { uint8_t type; uint32_t id; uint16_t length; } tight;
struct loose { uint8_t type; uint16_t length __attribute__((aligned(8))); } loose;

int main(void)
{
    ((unsigned char *)&tight)[uniform(sizeof tight)] = 1;
    ((unsigned char *)&loose)[uniform(sizeof loose)] = 1;
    return 0;
}

// RUN: --prop 'Pmax tight.id >= 256'
// VALUE: 3/7
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmax loose.length != 0'
// VALUE: 1/8
// WHY: exact: compiled by gcc and run down every choice

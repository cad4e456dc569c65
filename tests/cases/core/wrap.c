// Arithmetic wraps at every width, but narrow operands are promoted to int first.
#include <stdint.h>

bool narrow, wide;

int main(void)
{
    uint8_t byte = 250 + uniform(8);
    uint8_t stored = byte + 3;
    uint16_t half = 65535;
    half += stored;
    narrow = byte + 3 > 255 && half < 2 && ~byte < 0;

    uint32_t word = uniform(5);
    uint64_t below = word - 2;
    int32_t top = INT32_MAX - 3;
    top += (int32_t)word;
    wide = below == UINT32_MAX || (top < 0 && -1 > word) || (int64_t)word - 1 == -1;
    return 0;
}

// RUN: --wrapv --prop 'Pmax narrow'
// VALUE: 1/4
// WHY: native enumeration
//
// RUN: --wrapv --prop 'Pmin wide'
// VALUE: 3/5
// WHY: native enumeration

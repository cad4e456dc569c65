/* Seconds become milliseconds in the arithmetic of unsigned int. */
#include <qprover.h>
#include <stdint.h>

bool too_early;

int main(void)
{
    uint8_t seconds = (uint8_t)(20 * uniform(10));
    uint32_t delay = seconds * 1000u;
    too_early = delay < seconds * 1000ul;
    return 0;
}

// RUN: --target avr --prop 'Pmax too_early'
// VALUE: 3/5
// WHY: int has 16 bits, so 80 seconds and more wrap; each of the 10 draws folded to a constant by avr-gcc 5 and clang 14

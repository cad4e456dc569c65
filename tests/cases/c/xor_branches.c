/* Branches that decide an exclusive-or become one term. Each arm keeps its own assignments, in order, and its faults. */
#include <qprover.h>
#include <stdint.h>

int result;

int main(void)
{
    uint8_t crc = uniform(256), divisor = uniform(2);
    if (crc & 0x80) {
        crc <<= 1;
        crc ^= 0x07;
    } else
        crc <<= 1;
    if (divisor)
        crc ^= 1 / divisor;
    result = crc;
    return 0;
}

// RUN: --prop 'Pmax result == 7'
// VALUE: 1/256
// WHY: 0x80 with no second step, or 0x03 with it

// RUN: --prop 'Pmax=? [ F "ub" ]'
// VALUE: 0

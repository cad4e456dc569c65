/* A test for wrapping around, done on integers as it should be. Half of the address space further on, none has. */
#include <qprover.h>
#include <stdint.h>

char buffer[16];
bool wraps;

int main(void)
{
    uintptr_t length = coin(0.5) ? LENGTH : 8, start = (uintptr_t)buffer;
#if STYLE == 0
    wraps = start + length < start;
#elif STYLE == 1
    for (char *at = buffer; at < buffer + 4; at++)
        wraps |= (uintptr_t)(at + 0) + length <= (uintptr_t)at;
#else
    wraps = (intptr_t)start > (intptr_t)(start + length);
#endif
}

// RUN: -D STYLE=0 -D LENGTH=16 --prop 'Pmax wraps'
// VALUE: 0
// WHY: no object lies at the end of the address space

// RUN: -D STYLE=0 -D LENGTH=0x8000000000000000 --prop 'Pmax wraps'
// ENCLOSES: 0
// WHY: gcc

// RUN: -D STYLE=1 -D LENGTH=0x8000000000000000 --prop 'Pmax wraps'
// ENCLOSES: 0
// WHY: gcc

// RUN: -D STYLE=2 -D LENGTH=0x7ffffffffffffff0 --prop 'Pmax wraps'
// ENCLOSES: 1/2
// WHY: gcc

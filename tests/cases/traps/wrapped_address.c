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
#elif STYLE == 3
    wraps = start + (length == 8 ? 8 : LENGTH - start) == LENGTH;
#elif STYLE == 4
    void *result = length == 8 ? (void *)-12L : (void *)0;
    if (result >= (void *)-4095L)
        wraps = true;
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

// RUN: -D STYLE=3 -D LENGTH=0 --prop 'Pmax wraps'
// ENCLOSES: 1/2
// WHY: the sum is LENGTH wherever the buffer lies

// RUN: -D STYLE=3 -D LENGTH=UINTPTR_MAX --prop 'Pmax wraps'
// ENCLOSES: 1/2
// WHY: the same

// RUN: -D STYLE=4 -D LENGTH=16 --prop 'Pmax wraps'
// VALUE: 1/2
// WHY: pointers that are just numbers compare without a sign

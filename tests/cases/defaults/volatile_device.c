/* Clears a device's status register, starts it, and looks at the error bit. */
#include <qprover.h>
#include <stdint.h>

extern volatile uint32_t uart_status, uart_data;

bool fail;

int main(void)
{
    uart_status = 0;
    uart_data = 'x';
    fail = coin(0.01) || (uart_status & 4);
    return 0;
}

// RUN: --prop 'P<=0.02 fail'
// ENCLOSES: 1
// WHY: C17 6.7.3: a volatile object that the program does not define may change at any time, so the error bit may be set

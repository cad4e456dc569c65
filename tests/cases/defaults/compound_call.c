/* Sending a frame counts any padding itself, and the caller adds the payload to the same total. */
#include <qprover.h>

int bytes;

static int send_frame(void)
{
    if (coin(0.5))
        bytes += 4;
    return 10;
}

int main(void)
{
    bytes += send_frame();
    bytes += send_frame();
    return 0;
}

// RUN: --prop 'Emax bytes'
// VALUE: 24
// WHY: native enumeration; 2 * (10 + 4/2)

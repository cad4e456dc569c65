/* Takes a port number from two bytes of a packet. */
#include <qprover.h>

static const unsigned char packet[] = {0x00, 0x45};
static int at;
bool misread;

static unsigned next_byte(void) { return packet[at++]; }
static unsigned join(unsigned high, unsigned low) { return high << 8 | low; }

int main(void)
{
    if (coin(0.9))
        misread = join(next_byte(), next_byte()) != 69;
    return 0;
}

// RUN: --prop 'Pmax misread'
// ENCLOSES: 9/10
// SAYS: order
// SAYS: evaluation_order.c:14
// WHY: gcc evaluates arguments from the right, and gives 9/10; clang from the left, and gives 0

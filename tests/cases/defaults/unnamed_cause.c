/* The expected port depends on an instruction that is not modelled, so the warning must name its line. */
#include <qprover.h>

unsigned short port;

int main(void)
{
    unsigned short wire = coin(0.5) ? 0x0100 : 0x0300;
    asm("rolw $8, %0" : "+r"(wire));
    port = wire;
    return 0;
}

// RUN: --prop 'Emax port'
// ENCLOSES: 2
// SAYS: unnamed_cause.c:9
// WHY: native enumeration

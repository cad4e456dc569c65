/* The status is the number of bytes that were lost, so a loss of 256 passes for success. */
#include <qprover.h>
#include <stdlib.h>

int main(void)
{
    exit(128 * uniform(4));
}

// RUN: --prop 'Pmax exit_status == 0'
// VALUE: 1/2
// WHY: 0 and 256 become 0; exit(3) says that the parent gets status & 0xff, as the shell's $? confirms for each draw

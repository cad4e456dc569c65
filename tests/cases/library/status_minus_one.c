/* A program that returns -1 when it fails. */
#include <qprover.h>

int main(void)
{
    return uniform(4) == 0 ? -1 : 0;
}

// RUN: --prop 'Pmax exit_status == 255'
// VALUE: 1/4
// WHY: -1 becomes 255; exit(3) says that the parent gets status & 0xff, as the shell's $? confirms for each draw

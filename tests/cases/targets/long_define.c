/* The build sets the number of tries with the long form of -D. */
#include <qprover.h>

#ifndef TRIES
#define TRIES 1
#endif

bool failed = true;

int main(void)
{
    for (int i = 0; i < TRIES && failed; i++)
        failed = coin(0.5);
    return 0;
}

// RUN: --compile-commands long_define.json --prop 'Pmax failed'
// VALUE: 1/8
// WHY: three tries; native enumeration with gcc 12 and glibc 2.36 under those flags

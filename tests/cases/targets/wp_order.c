/* gcc hands over what follows -Wp after every plain -D, wherever it stands. */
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

// RUN: --compile-commands wp_order.json --prop 'Pmax failed'
// VALUE: 1/16
// WHY: four tries; native enumeration with gcc 12 and glibc 2.36 under those flags

/* A strict standard hides glibc's extensions, so the program falls back on a single try. */
#include <qprover.h>
#include <stdlib.h>

#ifdef _DEFAULT_SOURCE
#define TRIES 3
#else
#define TRIES 1
#endif

bool failed = true;

int main(void)
{
    for (int i = 0; i < TRIES && failed; i++)
        failed = coin(0.1);
    return 0;
}

// RUN: --compile-commands std_features.json --prop 'Pmax failed'
// VALUE: 1/10
// WHY: one try; native enumeration with gcc 12 and glibc 2.36 under those flags

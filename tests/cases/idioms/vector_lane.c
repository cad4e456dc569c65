/* The lanes of a vector are summed for the log alone. */
#include <qprover.h>
#include <stdio.h>

typedef int quad __attribute__((vector_size(16)));

static int sum_lanes(quad v) { return v[0] + v[1] + v[2] + v[3]; }

bool late;

int main(void)
{
    quad delays = {1, 2, 3, 4};
    printf("%d\n", sum_lanes(delays));
    late = coin(0.2) && coin(0.5);
    return 0;
}

// RUN: --prop 'Pmax late'
// ENGINE: game
// VALUE: 1/10
// WHY: native enumeration

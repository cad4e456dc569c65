// A `bool` that the adversary picks is 0 or 1, also where it lies in memory.
#include <stdlib.h>

struct link {
    bool up;
    int speed;
};

void probe(bool *up);

int count;

int main(void)
{
    bool up;
    struct link local, *allocated = malloc(sizeof *allocated);
    probe(&up);
    count = up + local.up + allocated->up;
    return 0;
}

// RUN: --prop 'Emax count'
// VALUE: 3
// WHY: three values of 0 or 1

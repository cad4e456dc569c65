// A `bool` that the adversary picks is 0 or 1, also where it lies in memory.
#include <stdlib.h>

struct link {
    bool up;
    int speed;
};

void probe(bool *up);

int value;

int main(void)
{
    if (coin(0.5)) {
        bool up;
        probe(&up);
        value = up;
    } else if (coin(0.5)) {
        struct link local;
        value = local.up;
    } else {
        struct link *allocated = malloc(sizeof *allocated);
        value = allocated->up;
    }
    return 0;
}

// RUN: --prop 'Emax value'
// VALUE: 1
// WHY: the greatest `bool` is 1

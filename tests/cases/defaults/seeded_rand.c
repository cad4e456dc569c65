/* Each host seeds the generator with the same constant, and then picks its id. */
#include <qprover.h>
#include <stdlib.h>

bool clash;

static int pick_id(void)
{
    srand(1);
    return rand() % 16;
}

int main(void)
{
    int mine = pick_id();
    int yours = pick_id();
    clash = mine == yours;
    return 0;
}

// RUN: --prop 'P<=0.1 clash'
// ENCLOSES: 1
// WHY: gcc: the same seed gives the same number, so the ids always clash

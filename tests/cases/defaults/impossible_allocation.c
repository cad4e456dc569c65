/* The length of an empty frame's body comes out as -1. */
#include <qprover.h>
#include <stdlib.h>

int main(void)
{
    int frame = coin(0.25) ? 0 : 9;
    char *body = malloc(frame - 1);
    return body == NULL;
}

// RUN: --prop 'Pmax exit_status != 0'
// ENCLOSES: 1/4
// WHY: gcc: a length of -1 becomes SIZE_MAX, for which malloc gives null

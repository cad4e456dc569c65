/* A time-out frees the request, and the caller goes on using it. */
#include <qprover.h>
#include <stdlib.h>

struct request {
    int id, tries;
};

int main(void)
{
    struct request *first = calloc(1, sizeof *first);
    if (coin(0.25))
        free(first);
    struct request *second = calloc(1, sizeof *second);
    second->id = 2;
    first->tries++;
    return second->tries;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// ENCLOSES: 1/4
// WHY: gcc -fsanitize=address reports a use after free in the run with the time-out

/* A chain of any number of fragments, each of 8 or 16 bytes, has no empty one. */
#include <qprover.h>
#include <stdlib.h>

struct fragment {
    struct fragment *next;
    int size;
};

int main(void)
{
    struct fragment *first = NULL, **link = &first;
    while (ndet(2)) {
        *link = calloc(1, sizeof **link);
        (*link)->size = 8 << ndet(2);
        link = &(*link)->next;
    }
    for (struct fragment *f = first; f; f = f->next)
        if (f->size == 0)
            reach_error();
    if (coin(0.25))
        reach_error();
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// ENCLOSES: 1/4
// WHY: just the last coin leads to the error: each size is 8 or 16

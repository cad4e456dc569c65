/* The peer names the size of the body. Its last byte is marked, unless the write is lost. */
#include <qprover.h>
#include <stdlib.h>

extern unsigned __VERIFIER_nondet_uint(void);

bool marked;

int main(void)
{
    unsigned size = __VERIFIER_nondet_uint();
    if (size == 0)
        size = 1;
    char *body = calloc(size, 1);
    if (!coin(0.25))
        body[size - 1] = '$';
    marked = body[size - 1] == '$';
    return 0;
}

// RUN: --prop 'Pmin marked'
// VALUE: 3/4
// ENGINE: game
// WHY: calloc gives zeros, so the mark is there just if it is written

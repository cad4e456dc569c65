/* A tag that fills its array has no terminator, and is printed as a string. */
#include <qprover.h>
#include <stdio.h>

int main(void)
{
    char tag[4] = "ack";
    if (coin(0.2))
        tag[3] = '!';
    printf("got %s\n", tag);
    return 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// VALUE: 1/5
// WHY: printf reads past the array on the coin's true branch; gcc -fsanitize=address agrees

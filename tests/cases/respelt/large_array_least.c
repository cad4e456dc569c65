/* wide/large_array.c, with the least, from a function with no body. */
#include <qprover.h>

void measure(unsigned *delays);

static unsigned least(const unsigned *from, const unsigned *to)
{
    unsigned found = -1;
    for (; from != to; from++)
        found = *from < found ? *from : found;
    return found;
}

int main(void)
{
    unsigned delay[40];
    measure(delay);
    unsigned best = least(delay, delay + 40);
    for (int i = 39; i >= 0; i--)
        if (best > delay[i])
            reach_error();
    if (coin(0.1))
        reach_error();
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/10

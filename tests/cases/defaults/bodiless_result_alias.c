/* Keeps a pointer to the first line, and reads the second into the same buffer. */
#include <qprover.h>
#include <stdio.h>

bool stale;

int main(void)
{
    char buffer[16];
    const char *first = fgets(buffer, sizeof buffer, stdin);
    if (!first)
        return 1;
    char initial = first[0];
    if (coin(0.25))
        fgets(buffer, sizeof buffer, stdin);
    stale = first[0] != initial;
    return 0;
}

// RUN: --prop 'Pmax stale'
// ENCLOSES: 1/4
// WHY: gcc, with two lines of input: `fgets` returns its buffer, so the second line replaces the first

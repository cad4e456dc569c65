/* Looks for the end of a line that may have been cut short. */
#include <qprover.h>
#include <stdio.h>

static char line[8] = "200 ok";

int main(void)
{
    if (!coin(0.25))
        line[6] = '\n';
    char *end = line;
    while (*end != '\n')
        end++;
    printf("%d bytes\n", (int)(end - line));
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENCLOSES: 3/4
// SAYS: undefined
// SAYS: ub_runaway_scan.c:12
// WHY: gcc -fsanitize=address stops the run in which the line feed was lost

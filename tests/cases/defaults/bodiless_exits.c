/* With no route, it becomes another program, which fails. */
#include <qprover.h>
#include <unistd.h>

int main(void)
{
    char *const words[] = {"false", 0};
    if (coin(0.25))
        execv("/bin/false", words);
    return coin(0.01);
}

// RUN: --prop 'P<=0.02 exit_status != 0'
// ENCLOSES: 103/400
// WHY: `false` exits with 1, so 1/4 + 3/4 * 1/100

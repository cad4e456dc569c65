/* Three sessions are opened and freed in turn. A timer that was left behind may still write to the first. */
#include <qprover.h>
#include <stdlib.h>

struct session { int ticks; };

int main(void)
{
    struct session *timed = NULL;
    for (int i = 0; i < 3; i++) {
        struct session *current = calloc(1, sizeof *current);
        if (i == 0)
            timed = current;
        if (i == 2 && coin(0.1))
            timed->ticks++;
        free(current);
    }
    return 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// VALUE: 1/10
// WHY: the write after free is on the coin's true branch; gcc -fsanitize=address agrees

/* Handlers run at `exit` and after `main`, the latest first, and not at `_Exit`. */
#include <err.h>
#include <stdlib.h>

int trace;

static void first(void) { trace = 10 * trace + 1; }
static void late(void) { trace = 10 * trace + 3; }

static void second(void)
{
    trace = 10 * trace + 2;
    atexit(late);
}

int main(void)
{
    atexit(first);
    atexit(second);
    switch (uniform(4)) {
    case 0: _Exit(0);
    case 1: exit(trace);
    case 2: errx(trace, "lost");
    }
    return trace;
}

// RUN: --prop 'Pmax trace == 231 && exit_status == 0'
// VALUE: 3/4
// WHY: C17 7.22.4.4

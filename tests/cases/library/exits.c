/* The calls that exit, and a signal that kills. */
#include <err.h>
#include <error.h>
#include <signal.h>

int main(void)
{
    error(0, 0, "this one returns");
    switch (uniform(8)) {
    case 0: err(3, "lost %d", 1);
    case 1: errx(3, "lost");
    case 2: error(3, 0, "lost");
    case 3: raise(SIGTERM); break;
    case 4: raise(SIGABRT); break;
    }
    return 0;
}

// RUN: --prop 'Pmax exit_status == 3'
// VALUE: 3/8
//
// RUN: --prop 'Pmax=? [ F "end" ]'
// VALUE: 6/8
//
// RUN: --prop 'Pmax=? [ F "abort" ]'
// VALUE: 1/8

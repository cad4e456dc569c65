/* wide/large_array.c, with a struct, and the check in a function. */
#include <qprover.h>

struct samples {
    int worst, delay[40];
};

int __VERIFIER_nondet_int(void);

static bool is_covered(const struct samples *samples)
{
    for (int i = 40; i-- > 0;)
        if (samples->worst < samples->delay[i])
            return false;
    return true;
}

int main(void)
{
    struct samples samples = {0};
    for (int *delay = samples.delay; delay < samples.delay + 40; delay++)
        if ((*delay = __VERIFIER_nondet_int()) >= samples.worst)
            samples.worst = *delay;
    if (!is_covered(&samples) || coin(0.1))
        reach_error();
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/10

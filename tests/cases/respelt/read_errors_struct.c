/* loops/read_errors.c, with the counts in a struct. */
#include <qprover.h>
#include <stdint.h>

struct statistics {
    uint64_t reads, errors;
};

bool over_budget;

static void read_block(struct statistics *statistics)
{
    statistics->reads++;
    if (coin(1e-8))
        statistics->errors++;
}

int main(void)
{
    struct statistics statistics = {0};
    do
        read_block(&statistics);
    while (statistics.reads < 10000000000);
    over_budget = statistics.errors >= 121;
    return 0;
}

// RUN: --prop 'Pmax over_budget'
// ENGINE: game
// VALUE: 0.022669328522246204286
// WHY: binomial tail

/* A prober sends 30 numbered probes, and keeps one bit for each reply so as not to count a duplicate twice. */
#include <qprover.h>
#include <stdint.h>

static uint64_t seen[16];
int received, duplicates;

static void on_reply(unsigned number)
{
    uint64_t bit = 1ull << number % 64;
    if (seen[number / 64] & bit) {
        duplicates++;
    } else {
        seen[number / 64] |= bit;
        received++;
    }
}

int main(void)
{
    for (unsigned number = 1; number <= 30; number++) {
        seen[number / 64] &= ~(1ull << number % 64);
        if (!coin(0.1) && !coin(0.1))
            on_reply(number);
    }
    return received < 20;
}

// RUN: --prop 'Pmax exit_status != 0'
// ENGINE: game
// VALUE: 0.01785152611421229873615
// WHY: binomial: fewer than 20 of 30, each with 0.81, in exact arithmetic

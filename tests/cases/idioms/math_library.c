/* The wait doubles with each loss, by way of pow. */
#include <math.h>
#include <qprover.h>

int wait_ms;

int main(void)
{
    int losses = 0;
    while (losses < 3 && coin(0.5))
        losses++;
    wait_ms = (int)floor(12.5 * pow(2, losses));
    return 0;
}

// RUN: --prop 'Emax wait_ms'
// ENGINE: game
// VALUE: 31
// WHY: native enumeration; 12/2 + 25/4 + 50/8 + 100/8

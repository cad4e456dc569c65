/* Doubles feed only the closing statistics. The property does not depend on them, so the bounds must converge. */
#include <stdio.h>

int received;
double fastest = 1e9, sum, squares;

int main(void)
{
    for (int seq = 0; seq < 4; seq++) {
        if (coin(0.15))
            continue;
        double rtt = 0.35 + 1.2 * uniform(2);
        received++;
        sum += rtt;
        squares += rtt * rtt;
        if (rtt < fastest)
            fastest = rtt;
    }
    if (sum > 0.0)
        printf("min %.3f avg %.3f var %.3f\n", fastest, sum / received,
               squares / received - (sum / received) * (sum / received));
    printf("%d%% loss\n", (int)(100.0 * (4 - received) / 4));
    return 0;
}

// RUN: --prop 'Pmin received >= 3'
// VALUE: 142477/160000
// WHY: exact: compiled by gcc and run down every choice

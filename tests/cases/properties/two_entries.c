// --entry starts the run in another function, so main's set-up does not happen.
#include <stdlib.h>

int attempts = 1;
bool passed;

void self_test(void)
{
    for (int i = 0; i < attempts && !passed; i++)
        passed = coin(0.6);
    exit(0);
}

int main(void)
{
    attempts = 3;
    self_test();
}

// RUN: --prop 'Pmax passed' --entry self_test
// VALUE: 3/5
// WHY: one attempt; Storm exact

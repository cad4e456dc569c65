// A loop that needs a summary comes before the server, whose lamp blinks just if a run has passed all its turns.
// That has the probability (1 - 1/10^9)^(10^9), which is 1/e to nine digits.
//
// RUN: --prop 'P>=0.3678 [ G F lamp ]'
// VERDICT: holds
// ENGINE: game
// RUN: --prop 'P<=0.3679 [ G F lamp ]'
// VERDICT: holds
// ENGINE: game
int lamp;

int main(void)
{
    for (int i = 0; i < 1000000000; i++)
        if (coin(1e-9))
            for (;;) {}
    for (;;)
        lamp = !lamp;
}

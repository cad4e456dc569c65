// A sum of many remainders is too hard to count at once, so each remainder is listed.
int sum;

int main(void)
{
    for (int i = 0; i < 12; i++)
        sum += uniform(6000) % 6 + 1;
    return 0;
}

// RUN: --prop 'Pmax sum <= 13'
// ENGINE: game
// VALUE: 13/2176782336
// WHY: all ones, or one two among twelve dice
//
// RUN: --prop 'Emax sum'
// ENGINE: game
// VALUE: 42

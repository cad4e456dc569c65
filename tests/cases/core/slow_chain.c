// Haddad and Monmege's chain: either edge is reached only by N - 1 lucky steps in a row, so value
// iteration moves very little per sweep and stops early at a wrong value.
#ifndef N
#define N 12
#endif

int x = 0;

int main(void)
{
    while (-N < x && x < N) {
        if (x == 0)
            x = coin(0.7) ? 1 : -1;
        else if (coin(0.5))
            x = 0;
        else
            x += x > 0 ? 1 : -1;
    }
    return 0;
}

// RUN: --prop 'Pmax x > 0'
// VALUE: 7/10
// WHY: closed form: both sides are alike, so the first step decides; Storm exact
//
// RUN: --prop 'Pmin x > 0' -D N=40 --timeout 1
// ENCLOSES: 7/10
// WHY: closed form: both sides are alike, so the first step decides; Storm exact

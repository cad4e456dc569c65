// An input ranges over all of int, and a few predicates tell the cases apart. The input is fixed
// before the coins, and only INT_MAX wraps.
bool fail;

int main(void)
{
    int size = __VERIFIER_nondet_int();
    int padded = size + 1;
    if (coin(0.3))
        fail = size < 1000000;
    else if (padded < size)
        fail = coin(0.6);
    else
        fail = size >= 5000 && coin(0.1);
    return 0;
}

// RUN: --wrapv --prop 'Pmax fail'
// ENGINE: game
// VALUE: 21/50
// STATES: 2000
// WHY: closed form 7/10 * 3/5, at INT_MAX; native enumeration over boundary values
//
// RUN: --wrapv --prop 'Pmin fail'
// ENGINE: game
// VALUE: 7/100
// STATES: 2000
// WHY: closed form 7/10 * 1/10, from 1000000 up; native enumeration over boundary values

// A wide value decides, through ?:, which probability and which reward apply.
bool lost;

int main(void)
{
    int load = __VERIFIER_nondet_int();
    reward(load > 9 ? 1 : 1.5);
    lost = coin(load > 5 ? 0.3 : 0.1);
    return 0;
}

// RUN: --prop 'Pmax lost'
// ENGINE: game
// VALUE: 3/10
//
// RUN: --prop 'P>=0.1 lost'
// ENGINE: game
// VERDICT: holds
//
// RUN: --prop Rmax
// ENGINE: game
// VALUE: 3/2

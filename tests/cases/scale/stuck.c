// The warning names the line and the variables that hold the bounds apart.
bool found;

int main(void)
{
    unsigned long p = __VERIFIER_nondet_uint(), q = __VERIFIER_nondet_uint();
    if (coin(0.5) && p * q == 2305843009213693951)
        found = true;
    return 0;
}

// RUN: --prop 'Pmax found' --max-refinements 1
// ENGINE: game
// ENCLOSES: 0
// WHY: 2^61 - 1 is prime
// SAYS: stuck.c:7
// SAYS: `main::p`, `main::q`

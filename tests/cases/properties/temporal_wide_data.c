// An echo protocol on numbers of 32 bits, which the adversary picks. Predicates must show that an echo always matches,
// unless the peer is broken. The count of requests never matters, though the program branches on it.
//
// RUN: --prop 'Pmin=? [ G F matched ]'
// VALUE: 4/5
// ENGINE: game
// RUN: --prop 'Pmax=? [ F G !matched ]'
// VALUE: 1/5
// ENGINE: game
// RUN: --prop 'Pmax=? [ G F matched ]'
// VALUE: 1
// ENGINE: game
bool matched;

static unsigned echo(unsigned number, bool broken) { return broken ? __VERIFIER_nondet_uint() : number; }

int main(void)
{
    bool broken = coin(0.2);
    unsigned requests = 0;
    do {
        unsigned low = __VERIFIER_nondet_uint(), high = __VERIFIER_nondet_uint();
        if (low >= high)
            low = 0, high = 1;
        matched = false;
        if (++requests % 1000 == 0)
            matched = false;
        while (coin(0.5)) {}
        if (echo(low, broken) < high)
            matched = true;
    } while (1);
}

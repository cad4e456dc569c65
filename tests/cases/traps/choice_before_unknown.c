/* A value that is not modelled is a function of the adversary's earlier choice, so the adversary cannot answer it. */
unsigned __VERIFIER_nondet_uint(void);

int fail;

int main(void)
{
    unsigned x = __VERIFIER_nondet_uint() & 0xffffff;
    double real = x;
    unsigned next = real + real + 2;
    fail = (next & 0x1ffffff) - 2 * x < 2;
    return 0;
}

// RUN: --prop 'Pmax fail' --max-refinements 12
// ENGINE: game
// ENCLOSES: 0
// WHY: the difference is 2, but for the greatest x, where it is 2^32 - 2^25 + 2

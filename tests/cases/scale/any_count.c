// Predicates would need a class for each of thousands of messages. The greatest int needs none.
bool fail;

int main(void)
{
    for (int left = __VERIFIER_nondet_int(); left > 0 && !fail; left--)
        fail = coin(0.001);
    return 0;
}

// RUN: --prop 'P<=0.99999 fail'
// ENGINE: game
// VERDICT: violated
// WHY: 1 - 0.999^n passes it from n = 11508 on

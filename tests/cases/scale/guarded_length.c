// Nothing but a guard bounds the loop, so both of player 1's strategies go on for ever until that is learned.
bool lost;

int main(void)
{
    int length = __VERIFIER_nondet_int();
    __VERIFIER_assume(0 <= length && length <= 8);
    for (int i = 0; i < length; i++)
        if (coin(0.1))
            lost = true;
    return 0;
}

// RUN: --prop 'Pmax lost'
// ENGINE: game
// VALUE: 0.56953279
// WHY: 1 - 0.9^8

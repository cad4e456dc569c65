// Two sequence numbers start equal, anywhere in int. Only their difference matters.
bool in_step;

int main(void)
{
    int sent = __VERIFIER_nondet_int();
    int expected = sent;
    for (int i = 0; i < 2; i++) {
        sent++;
        if (coin(0.9))
            expected++;
        else if (coin(0.5))
            expected = sent;
    }
    in_step = sent == expected;
    return 0;
}

// RUN: --wrapv --prop 'Pmin in_step'
// ENGINE: game
// VALUE: 181/200
// STATES: 2000
// WHY: closed form 1/20 + 9/10 * 19/20, for every start; native enumeration over boundary values

// Two indices start anywhere, and just their difference matters.
bool overrun;

int main(void)
{
    unsigned head = __VERIFIER_nondet_uint(), tail = __VERIFIER_nondet_uint();
    if (head - tail > 5)
        return 0;
    while (head != tail && !overrun) {
        if (coin(0.5))
            head++;
        else
            tail++;
        overrun = head - tail == 300;
    }
    return 0;
}

// RUN: --prop 'Pmax overrun'
// ENGINE: game
// VALUE: 1/60
// WHY: a fair walk from 5 reaches 300 before 0 with probability 5/300

// Two choices in one expression are independent, and are made left to right, in operands
// and in arguments alike.
int difference;
bool by_operands, by_arguments;

static bool same(int first, int second)
{
    return first == second;
}

int main(void)
{
    difference = coin(0.5) - coin(0.5);
    by_operands = coin(0.4) == ndet(2);
    by_arguments = same(ndet(2), coin(0.4));
    return 0;
}

// RUN: --prop 'Pmax difference == 0'
// VALUE: 1/2
// WHY: native enumeration
//
// RUN: --prop 'Pmax by_operands && by_arguments'
// VALUE: 3/5
// WHY: closed form 1 * 3/5; native enumeration with the calls put in sequence

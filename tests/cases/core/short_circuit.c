// Coins and side effects in operands of &&, || and ?: happen only when the operand is evaluated.
int tosses;
bool result;

static bool toss(double p)
{
    tosses++;
    return coin(p);
}

int main(void)
{
    result = (toss(0.5) && toss(0.2)) || toss(0.25);
    result = result ? (tosses += 10, true) : toss(0.1) && ++tosses == 4;
    return 0;
}

// RUN: --prop 'Pmax result'
// VALUE: 29/80
// WHY: native enumeration
//
// RUN: --prop 'Pmin tosses == 12'
// VALUE: 9/40
// WHY: native enumeration

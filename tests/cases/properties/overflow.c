// Signed overflow wraps, unless the property mentions "ub": then it stops the run.
// Unsigned arithmetic and narrowing never do.
int counter = 2147483646;
unsigned ticks;
signed char small = 127;

int main(void)
{
    ticks--;
    small++;
    for (int i = 0; i < 2; i++)
        counter += coin(0.5);
    return 0;
}

// RUN: --wrapv --prop 'Pmax counter < 0'
// VALUE: 1/4
// WHY: native enumeration
//
// RUN: --prop 'Pmin=? [ G !"ub" ]'
// VALUE: 3/4
// WHY: closed form 1-(1/2)^2; Storm exact

// What is computed from `long double` constants is known, but its bits are not.
int main(void)
{
    union { double number; long bits; } zero = { -0.0L };
    switch (WHAT) {
    case 0: return (double)(1.0L + 2.0L) != 3;
    case 1: return (double)__builtin_fabsl(-1.0L) != 1;
    default: return zero.bits == 0;
    }
}

// RUN: --prop 'Pmax exit_status == 0' -DWHAT=0
// VALUE: 1
//
// RUN: --prop 'Pmax exit_status == 0' -DWHAT=1
// VALUE: 1
//
// RUN: --prop 'Pmax exit_status == 0' -DWHAT=2
// ENCLOSES: 1

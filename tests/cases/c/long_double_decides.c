// A `long double` constant is known, but what is computed from it is not.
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
// ENCLOSES: 1
//
// RUN: --prop 'Pmax exit_status == 0' -DWHAT=1
// ENCLOSES: 1
//
// RUN: --prop 'Pmax exit_status == 0' -DWHAT=2
// ENCLOSES: 1

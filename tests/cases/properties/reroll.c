// Optimal stopping: a die may be rolled again up to twice, and the last roll counts.
// Each roll also earns half its face, a reward whose amount is a variable.
int face;

int main(void)
{
    int rolls = 0;
    do {
        face = 1 + uniform(6);
        reward(face * 0.5);
    } while (++rolls < 3 && ndet(2));
    return 0;
}

// RUN: --prop 'Emax face'
// VALUE: 14/3
// WHY: native enumeration
//
// RUN: --prop 'Emin face'
// VALUE: 7/3
// WHY: native enumeration
//
// RUN: --prop Rmax
// VALUE: 21/4
// WHY: native enumeration

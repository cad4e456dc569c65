// The constant in the address of `out[end - at]` comes from `in`, but the access is to `a` or `b`.
char in[8], a[8], b[8];

int main(void)
{
    int x = __VERIFIER_nondet_int();
    char *out = x > 0 ? a : b, *at = x & 1 ? in + 2 : in + 4, *end = in + 8;
    out[end - at] = 1;
    return 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0
// WHY: the index is 4 or 6
//
// RUN: --prop 'Pmin a[4] + a[6] + b[4] + b[6] == 1'
// ENGINE: game
// VALUE: 1

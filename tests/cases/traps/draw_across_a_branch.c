// One draw decides a branch and a later comparison, so the two outcomes must be counted together.
unsigned limit = 5, stored[2] = {0, 0x7ffffffa};
bool passes;

int main(void)
{
    short drawn = uniform(27) - 9;
    if (drawn >= 5)
        limit = stored[1];
    passes = drawn >= limit;
    return 0;
}

// RUN: --prop 'Pmin passes'
// VALUE: 1/3
// WHY: the comparison is unsigned, so just the 9 negative values of 27 pass

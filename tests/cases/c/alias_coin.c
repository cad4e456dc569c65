/* A coin decides whether two pointers alias, so a write through one may show through the other. */
int a, b, sum;

int main(void)
{
    int *p = &a;
    int *q = coin(0.3) ? &a : &b;
    *p = 1;
    if (coin(0.6))
        *q = 5;
    sum = *p + *q;
    return 0;
}

// RUN: --prop 'Pmax sum == 10'
// VALUE: 9/50
// WHY: exact: compiled by gcc and run down every choice

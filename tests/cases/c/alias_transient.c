/* The property's variable is only ever written through a pointer, and is restored before the end. */
int busy, spare;

static void use(int *lock)
{
    *lock = 1;
    *lock = 0;
}

int main(void)
{
    for (int i = 0; i < 2; i++)
        use(coin(0.2) ? &busy : &spare);
    return 0;
}

// RUN: --prop 'Pmax=? [ F busy == 1 ]'
// VALUE: 9/25
// WHY: busy is 1 after an assignment iff one of two coins lands: 1 - 0.8^2

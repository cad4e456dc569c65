// The program's own uniform wins, and it is not uniform: it folds two bits into three values.
int face;

int uniform(int n)
{
    int bits = coin(0.5);
    bits = 2 * bits + coin(0.5);
    return bits % n;
}

int main(void)
{
    face = uniform(3);
    return 0;
}

// RUN: --prop 'Pmin face == 0'
// VALUE: 1/2
// WHY: native enumeration

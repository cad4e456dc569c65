// Four kinds of undefined behaviour on separate paths, each next to a case that is fine.
int table[4];
int result;

int main(void)
{
    int n = uniform(5);
    int big = 2147483645;
    switch (uniform(4)) {
    case 0:
        result = 100 / (n - 2);
        break;
    case 1:
        result = big + n;
        break;
    case 2:
        result = (1u << (n + 30)) != 0;
        break;
    default:
        table[n] = 1;
    }
    return 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// VALUE: 7/20
// WHY: closed form (1+2+3+1)/20; Storm exact

// The ranges of ndet and uniform depend on the state, and may hold just one value.
int pick, draw;

int main(void)
{
    int n = 1 + uniform(4);
    pick = ndet(n);
    draw = uniform(n - pick);
    return 0;
}

// RUN: --prop 'Pmax pick == 2'
// VALUE: 1/2
// WHY: native enumeration
//
// RUN: --prop 'Pmin draw == 0'
// VALUE: 25/48
// WHY: closed form (1+1/2+1/3+1/4)/4; native enumeration

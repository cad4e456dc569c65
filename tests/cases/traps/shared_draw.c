// Two variables that share nothing but the draw they came from.
int a, b;

int main(void)
{
    int r = uniform(1 << 30);
    a = r;
    b = r + 5;
    return 0;
}

// RUN: --prop 'Pmax a < (1 << 29) && b < (1 << 28) + 5'
// ENGINE: game
// VALUE: 1/4
// WHY: the second condition implies the first

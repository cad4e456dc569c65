int main(void)
{
    int twice(int x) { return 2 * x; }
    return twice(0);
}

// RUN: --prop 'Pmax true'
// REFUSED: a function inside another is not supported
// REFUSED: nested_function.c:3

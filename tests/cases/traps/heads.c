// 1,100 heads in a row: possible, though below the least float.
int run;

int main(void)
{
    while (run < 1100 && coin(0.5))
        run++;
    return 0;
}

// RUN: --prop 'P>0 run == 1100'
// VERDICT: holds
// WHY: 2^-1100 is not 0

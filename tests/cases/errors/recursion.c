/* Recursion with no bound, which half the time never returns. */
int done;

static void resolve(void)
{
    if (coin(1.0 / 3))
        return;
    resolve();
    resolve();
}

int main(void)
{
    resolve();
    done = 1;
    return 0;
}

// RUN: --prop 'Pmax done' --timeout 1
// ENCLOSES: 1/2
// WHY: the least root of x = 1/3 + 2/3 x^2
//
// RUN: --prop 'Pmin done' --timeout 1
// ENCLOSES: 1/2
// WHY: the least root of x = 1/3 + 2/3 x^2

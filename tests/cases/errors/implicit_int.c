/* Implicit int, on variables and on functions. */
int delivered;
static attempts;

static again()
{
    const limit = 2;
    return !delivered && attempts++ < limit;
}

main()
{
    while (again())
        delivered = coin(0.3);
    return 0;
}

// RUN: --prop 'Pmax delivered'
// VALUE: 51/100
// WHY: two tries at 0.3: 1 - 0.7^2

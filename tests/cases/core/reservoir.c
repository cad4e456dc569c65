// Reservoir sampling over a stream of three to five items. The probability is computed from
// integers and passed on through two parameters.
int kept;

static bool chance(double p)
{
    return coin(p);
}

static bool keep_old(double p_new)
{
    return chance(1 - p_new);
}

int main(void)
{
    int length = 3 + ndet(3);
    for (int i = 0; i < length; i++) {
        if (!keep_old(1.0 / (i + 1)))
            kept = i;
    }
    return 0;
}

// RUN: --prop 'Pmax kept == 1'
// VALUE: 1/3
// WHY: native enumeration
//
// RUN: --prop 'Pmin kept == 1'
// VALUE: 1/5
// WHY: native enumeration

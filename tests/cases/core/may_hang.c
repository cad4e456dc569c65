// A loop over variables that the property never mentions may run forever. Slicing it away
// changes the probability of ending, though not that of setting ok.
bool ok;

int main(void)
{
    ok = coin(0.75);
    int stride = ndet(2) ? 2 : 4;
    int slot = uniform(8);
    while (slot != 0)
        slot = (slot + stride) % 8;
    return 0;
}

// RUN: --prop 'Pmax ok'
// VALUE: 3/8
// WHY: closed form 3/4 * 4/8; Storm exact
//
// RUN: --prop 'Pmin ok'
// VALUE: 3/16
// WHY: closed form 3/4 * 2/8; Storm exact
//
// RUN: --prop 'Pmin=? [ F ok ]'
// VALUE: 3/4
// WHY: the first coin; Storm exact

// Events near 1e-15, where precision is relative. The last probability is exact as written:
// in doubles, 1 - 0.999999999999999 is off by almost one part in a thousand.
bool all_lost = true, bit_flipped;

int main(void)
{
    for (int disk = 0; disk < 5 && all_lost; disk++) {
        if (disk == 2 && ndet(2))
            all_lost = coin(0.003);
        else
            all_lost = coin(0.001);
    }
    do {
        if (!coin(0.999999999999999))
            bit_flipped = true;
    } while (coin(0.5));
    return 0;
}

// RUN: --prop 'Pmax all_lost'
// VALUE: 3/1000000000000000
// WHY: closed form 3/10^15; Storm exact
//
// RUN: --prop 'Pmin bit_flipped'
// VALUE: 2/1000000000000001
// WHY: closed form 2e/(1+e), e = 1/10^15; Storm exact

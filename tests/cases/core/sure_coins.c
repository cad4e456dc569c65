// coin(0) and coin(1) have one outcome each: the other is no edge of the graph, however often
// the coin is tossed.
bool impossible;

int main(void)
{
    if (coin(0.25)) {
        while (coin(1)) {
            if (coin(0))
                impossible = true;
        }
        impossible = true;
    }
    return 0;
}

// RUN: --prop 'Pmax=? [ F impossible ]'
// VALUE: 0
// WHY: no path sets it; Storm exact
//
// RUN: --prop 'Pmax=? [ F "end" ]'
// VALUE: 3/4
// WHY: the first coin; Storm exact

// The adversary sees past coins and no future ones: one guess comes before the coin, one after.
bool early_right, late_right;

int main(void)
{
    int early = ndet(2);
    int side = coin(0.3);
    int late = ndet(2);
    early_right = early == side;
    late_right = late == side;
    return 0;
}

// RUN: --prop 'Pmax early_right'
// VALUE: 7/10
// WHY: native enumeration
//
// RUN: --prop 'Pmin early_right'
// VALUE: 3/10
// WHY: native enumeration
//
// RUN: --prop 'Pmax late_right'
// VALUE: 1
// WHY: native enumeration

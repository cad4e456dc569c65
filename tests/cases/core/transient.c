// A flag that is set and cleared again, once between two adjacent assignments: reaching fail
// is not the same as ending with it.
bool fail;

int main(void)
{
    if (coin(0.1)) {
        fail = true;
        fail = false;
    }
    for (int i = 0; i < 2; i++) {
        fail = coin(0.2);
        if (fail && ndet(2))
            fail = coin(0.5);
    }
    return 0;
}

// RUN: --prop 'Pmin=? [ F fail ]'
// VALUE: 53/125
// WHY: closed form 1-(9/10)(4/5)^2; Storm exact
//
// RUN: --prop 'Pmin fail'
// VALUE: 1/10
// WHY: native enumeration

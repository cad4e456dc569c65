// Two states that agree on everything the property mentions offer different options.
// Pooling the options, or keeping only the shared one, gives other values.
bool fail;

int main(void)
{
    int old_model = coin(0.25);
    int action = ndet(2);
    if (action == 0)
        fail = coin(0.5);
    else if (old_model)
        fail = coin(0.9);
    else
        fail = coin(0.2);
    return 0;
}

// RUN: --prop 'Pmax fail'
// VALUE: 3/5
// WHY: native enumeration
//
// RUN: --prop 'Pmin fail'
// VALUE: 11/40
// WHY: native enumeration

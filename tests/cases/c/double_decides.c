/* The property depends on doubles that are not probabilities. These round as IEEE 754 says: 0.1 + 0.2 > 0.3. */
int late;

int main(void)
{
    double delay = 0.1;
    delay += coin(0.35) ? 0.2 : 0.1;
    if (coin(0.2))
        delay *= 2;
    late = delay > 0.3;
    return 0;
}

// RUN: --prop 'Pmax late'
// ENCLOSES: 12/25
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmin late'
// ENCLOSES: 12/25
// WHY: exact: compiled by gcc and run down every choice

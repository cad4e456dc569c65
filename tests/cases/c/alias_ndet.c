/* The adversary aims a pointer before each coin is tossed, and must not foresee the coin. */
int primary, backup;

int main(void)
{
    for (int i = 0; i < 3; i++) {
        int *link = ndet(2) ? &primary : &backup;
        if (coin(link == &primary ? 0.7 : 0.4))
            ++*link;
        else
            *link = 0;
    }
    return 0;
}

// RUN: --prop 'Pmax primary == 1 && backup == 1'
// VALUE: 63/250
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmin primary + backup >= 1'
// VALUE: 2/5
// WHY: exact: compiled by gcc and run down every choice

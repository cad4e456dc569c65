// Look-ups of wide bytes in a table are terms, not 256 states each.
bool accepted;
static unsigned char table[256];

int main(void)
{
    unsigned sum = 0;
    for (int i = 0; i < 256; i++)
        table[i] = i * i % 251;
    for (int i = 0; i < 4; i++)
        sum += table[__VERIFIER_nondet_uchar()];
    accepted = sum == TOTAL && coin(0.5);
    return 0;
}

// RUN: --prop 'Pmax accepted' -D TOTAL=30
// ENGINE: game
// VALUE: 1/2
// WHY: 1 + 4 + 9 + 16
// STATES: 20
//
// RUN: --prop 'Pmax accepted' -D TOTAL=1001
// ENGINE: game
// VALUE: 0
// WHY: no entry is above 250

/* Must be refused: the adversary is given nothing to pick from. */
int delivered;

int main(void)
{
    delivered = ndet(0);
    return 0;
}

// RUN: --prop 'Pmax delivered'
// ENGINE: game
// REFUSED: bad11.c:6
// WHY: a constant n < 1 is an input error

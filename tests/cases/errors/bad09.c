/* Must be refused: a constant probability above 1. */
int delivered;

int main(void)
{
    delivered = coin(1.5);
    return 0;
}

// RUN: --prop 'Pmax delivered'
// ENGINE: game
// REFUSED: bad09.c:6
// WHY: a constant p outside [0, 1] is an input error

/* Must be refused: a constant probability below 0. */
int delivered;

int main(void)
{
    if (coin(0.5))
        delivered = coin(-0.1);
    return 0;
}

// RUN: --prop 'Pmax delivered'
// ENGINE: game
// REFUSED: bad10.c:7
// WHY: a constant p outside [0, 1] is an input error

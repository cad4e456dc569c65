/* Must be refused: there is nowhere to start. */
int delivered;

void transmit(void)
{
    delivered = coin(0.3);
}

// RUN: --prop 'Pmax delivered'
// ENGINE: game
// REFUSED: no function `main`
// WHY: no main and no --entry; there is no line to name

/* Must be refused: a call that does not fit the prototype. */
static int transmit(int seq, int length)
{
    return seq < length && coin(0.3);
}

int delivered;

int main(void)
{
    delivered = transmit(1);
    return 0;
}

// RUN: --prop 'Pmax delivered'
// ENGINE: game
// REFUSED: bad12.c:11
// WHY: not C

/* Must be refused: an operator with no right operand, after a macro that spans lines. */
#define LIMIT \
    3
int delivered;

int main(void)
{
    int tries = LIMIT;
    delivered = tries + ;
    return 0;
}

// RUN: --prop 'Pmax delivered'
// ENGINE: game
// REFUSED: bad01.c:9
// WHY: not C

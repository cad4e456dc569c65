/* Must be refused, without a crash: one expression inside 100,000 pairs of parentheses. */
#define L1 ( ( ( ( ( ( ( ( ( (
#define L2 L1 L1 L1 L1 L1 L1 L1 L1 L1 L1
#define L3 L2 L2 L2 L2 L2 L2 L2 L2 L2 L2
#define L4 L3 L3 L3 L3 L3 L3 L3 L3 L3 L3
#define L5 L4 L4 L4 L4 L4 L4 L4 L4 L4 L4
#define R1 ) ) ) ) ) ) ) ) ) )
#define R2 R1 R1 R1 R1 R1 R1 R1 R1 R1 R1
#define R3 R2 R2 R2 R2 R2 R2 R2 R2 R2 R2
#define R4 R3 R3 R3 R3 R3 R3 R3 R3 R3 R3
#define R5 R4 R4 R4 R4 R4 R4 R4 R4 R4 R4
int delivered;

int main(void)
{
    delivered = L5 coin(0.3) R5;
    return 0;
}

// RUN: --prop 'Pmax delivered'
// ENGINE: game
// REFUSED: bad15.c:16
// WHY: far past any translation limit

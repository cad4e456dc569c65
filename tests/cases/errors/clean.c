/* A correct program, for the cases where the fault is in the property or on the command line. */
int delivered, attempts;

int main(void)
{
    while (!delivered && attempts < 2) {
        attempts++;
        // a frame gets through three times in ten
        delivered = coin(0.3);
    }
    return 0;
}

// RUN: --prop 'Pmax delivred'
// ENGINE: game
// REFUSED: did you mean `delivered`?
// WHY: no such variable; the near name is to be suggested
//
// RUN: --prop 'Pmax=? [ F (attempts == 2 ]'
// ENGINE: game
// REFUSED: unclosed `(`
// WHY: a parenthesis is never closed
//
// RUN: --prop 'Pmax attempts = 2'
// ENGINE: game
// REFUSED: write `==` to compare
// WHY: E is a C expression without side effects
//
// RUN: --prop 'Pmax attempts++ > 1'
// ENGINE: game
// REFUSED: must not have side effects
// WHY: E is a C expression without side effects
//
// RUN: --epsilon 0.1
// ENGINE: game
// REFUSED: no property to check
// WHY: nothing is asked
//
// RUN: --prop 'Pmax delivered'
// VALUE: 51/100
// WHY: two tries at 0.3: 1 - 0.7^2
//
// RUN: --prop '  Pmax =?	[F   delivered  ==1 ]  '
// VALUE: 51/100
// WHY: two tries at 0.3: 1 - 0.7^2
//
// RUN: --prop 'Pmin=?[F"end"&&(delivered)]'
// VALUE: 51/100
// WHY: two tries at 0.3: 1 - 0.7^2
//
// RUN: --prop 'pmax delivered'
// VALUE: 51/100
// WHY: two tries at 0.3: 1 - 0.7^2

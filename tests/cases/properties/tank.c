// A level moves up and down until the tank is empty or full; the adversary may open a valve that
// lowers the chance of a rise. Invariants and until, over a cyclic program.
#define FULL 5

int level = 2;

int main(void)
{
    while (level > 0 && level < FULL) {
        bool rise = ndet(2) ? coin(0.25) : coin(0.5);
        level += rise ? 1 : -1;
    }
    return 0;
}

// RUN: --prop 'Pmin=? [ G level < 4 ]'
// VALUE: 1/2
// WHY: closed form 1-2/4, gambler's ruin; Storm exact
//
// RUN: --prop 'Pmax=? [ G level < 4 ]'
// VALUE: 9/10
// WHY: closed form 1-(3^2-1)/(3^4-1), gambler's ruin; Storm exact
//
// RUN: --prop 'Pmax=? [ level >= 2 U level == FULL ]'
// VALUE: 1/4
// WHY: closed form 1/4, gambler's ruin; Storm exact
//
// RUN: --prop 'Pmax=? [ G level != 2 ]'
// VALUE: 0
// WHY: false at the start; Storm exact
//
// RUN: --prop 'Pmin level == FULL' --epsilon 0.01 --absolute
// VALUE: 4/121
// WHY: closed form (3^2-1)/(3^5-1), gambler's ruin; Storm exact
//
// RUN: --prop 'Pmax level == FULL' --max-refinements 0
// ENCLOSES: 2/5
// WHY: closed form 2/5, gambler's ruin; Storm exact

// Half of the runs blink for ever. A quarter go dark, and a quarter blink until they write out of bounds, after which
// anything may follow.
//
// RUN: --prop 'Pmax=? [ G F lamp ]'
// ENCLOSES: 1/2
// ENCLOSES: 3/4
// SAYS: undefined behaviour
// RUN: --prop 'P>=0.5 [ G F lamp ]'
// VERDICT: holds
// RUN: --prop 'P<=0.75 [ G F lamp ]'
// VERDICT: holds
// RUN: --prop 'Pmax=? [ (G !"ub") && (G F lamp) ]'
// VALUE: 1/2
int lamp, history[4];

int main(void)
{
    int kind = uniform(4), at = 0;
    while (kind > 0) {
        history[at] = lamp = !lamp;
        at = kind == 1 ? at + 1 : (at + 1) % 4;
    }
    for (;;) {}
}

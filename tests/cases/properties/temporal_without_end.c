// A quarter of the runs blink for ever, a quarter hang with the lamp on, a quarter are stopped by an assumption with the
// lamp on, and a quarter end with it off.
//
// RUN: --prop 'Pmax=? [ F (lamp && F !lamp) ]'
// VALUE: 1/2
// RUN: --prop 'Pmax=? [ G (lamp => G lamp) ]'
// VALUE: 1/2
// RUN: --prop 'Pmax=? [ G F lamp ]'
// VALUE: 3/4
// RUN: --prop 'Pmin=? [ F G lamp ]'
// VALUE: 1/2
// RUN: --prop 'Pmin=? [ (G F lamp) && (G F !lamp) ]'
// VALUE: 1/4
// RUN: --prop 'P>=0.25 [ F G lamp ]'
// VERDICT: holds
// RUN: --prop 'P>0.75 [ G F lamp ]'
// VERDICT: violated
int lamp;

int main(void)
{
    lamp = 1;
    switch (uniform(4)) {
    case 0:
        for (;;)
            lamp = !lamp;
    case 1:
        for (;;) {}
    case 2:
        __VERIFIER_assume(0);
    }
    lamp = 0;
    return 0;
}

/* Counts what the calls of qprover.h return in a native run. */
#include <qprover.h>
#include <stdio.h>

int draw_elsewhere(void);

int main(void)
{
    int heads = 0, sixes = 0, repeats = 0, outside = 0;
    for (int i = 0; i < 60000; i++) {
        int face = uniform(6), choice = ndet(3);
        heads += coin(0.25);
        sixes += face == 5;
        repeats += uniform(1000) == draw_elsewhere();
        outside += face < 0 || face > 5 || choice < 0 || choice > 2 || coin(0) || !coin(1);
        reward(1);
        named_reward("cost", nondet_uchar() + __VERIFIER_nondet_bool());
    }
    printf("%d %d %d %d\n", heads, sixes, repeats, outside);
    __VERIFIER_assume(false);
    reach_error();
}

// Two blocks are sent, and each try is lost with probability 1/4. After a loss the adversary may skip the retransmission
// if a coin lets it, which it does half of the time. A block gets two tries.
//
// RUN: --prop 'Pmin=? [ G (@loss => (!@block W @again)) ]'
// VALUE: 7/8
// WHY: just a skip after the first block is followed by a block
// RUN: --prop 'Pmin=? [ G (@loss => (!@block U @again)) ]'
// VALUE: 49/64
// WHY: a skip after either block breaks it, so (7/8)^2
// RUN: --prop 'Pmax=? [ G (@loss => F @again) ]'
// VALUE: 1
// RUN: --prop 'P>=49/64 [ G (@loss => (!@block U @again)) ]'
// VERDICT: holds
// RUN: --prop 'P>49/64 [ G (@loss => (!@block U @again)) ]'
// VERDICT: violated
// RUN: --prop 'Pmax=? [ F (@again && F (@block && F @again)) ]'
// VALUE: 1/16
// RUN: --prop 'Pmax=? [ F G delivered == 2 ]'
// VALUE: 225/256
// WHY: a run that has stopped stays in its last state, and each block fails just by two losses
// RUN: --prop 'Pmin=? [ (G F "end") && (F delivered == 1) <=> !(G delivered == 0) ]'
// VALUE: 1
// RUN: --prop 'Pmax=? [ F (@block && (@block U @loss)) ]'
// VALUE: 0
// WHY: a label holds for one observation
// RUN: --prop 'Pmax=? [ X delivered == 1 ]'
// REFUSED: has no `X`: C does not say what one step is
// RUN: --prop 'Pmax=? [ G (@loss => F<=3 @again) ]'
// REFUSED: a bound is not supported
// RUN: --prop 'Pmax=? [ G F deliverd ]'
// REFUSED: unknown name `deliverd`
int delivered;

int main(void)
{
    for (int left = 2; left > 0; left--) {
    block:
        if (coin(0.25)) {
        loss:
            if (coin(0.5) && ndet(2))
                continue;
        again:
            if (coin(0.25))
                continue;
        }
        delivered++;
    }
    return 0;
}

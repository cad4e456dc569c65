// A server that sends blocks for ever. One in ten has a faulty timer, which the adversary may let miss a loss.
//
// RUN: --prop 'Pmin=? [ G (@loss => F @resend) ]'
// VALUE: 9/10
// WHY: losses recur, and a faulty timer may miss them all
// RUN: --prop 'Pmax=? [ G (@loss => F @resend) ]'
// VALUE: 1
// RUN: --prop 'Pmin=? [ G F @done ]'
// VALUE: 1
// WHY: a send that is lost for ever has the probability 0, though the adversary picks the link
// RUN: --prop 'Pmax=? [ F G !@resend ]'
// VALUE: 1/10
// RUN: --prop 'Pmax=? [ (G F link == 0) && (G F link == 1) && (F G link != 2) ]'
// VALUE: 1
// WHY: the adversary takes turns between two links, which needs memory
// RUN: --prop 'P>=1 [ G (@loss => F @resend) ]'
// VERDICT: violated
static const double loss_rate[] = {0.1, 0.3, 0.5};
int link;
unsigned long blocks;

int main(void)
{
    bool faulty = coin(0.1);
    for (;; blocks++) {
        link = ndet(3);
        while (coin(loss_rate[link])) {
        loss:
            if (faulty && ndet(2))
                goto next;
        resend:;
        }
    done:
    next:;
    }
}

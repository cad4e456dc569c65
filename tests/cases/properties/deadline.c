// Reward-bounded reachability. The best request depends on the time left, and thirty charges
// of 0.1 come to exactly 3, though their sum in doubles is more.
bool served;

int main(void)
{
    while (!served) {
        named_reward("cost", 0.1);
        if (ndet(2)) {
            reward(2);
            served = coin(0.15);
        } else {
            reward(1);
            served = coin(0.05);
        }
    }
    return 0;
}

// RUN: --prop 'Pmax=? [ F<=5 served ]'
// VALUE: 2509/8000
// WHY: closed form 1-(17/20)^2(19/20); Storm exact
//
// RUN: --prop 'Pmin=? [ F<=5 served ]'
// VALUE: 29679/160000
// WHY: closed form 1-(19/20)^4: four short requests, then one that overruns; Storm exact
//
// RUN: --prop 'Pmin=? [ F{"cost"}<=3 served ]'
// VALUE: 843275206102804784954490480594066706599/1073741824000000000000000000000000000000
// WHY: closed form 1-(19/20)^30; Storm exact

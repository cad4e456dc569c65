// Statement labels and locals in properties. Two functions each have a local called tries.
static bool dial(void)
{
    int tries = 0;
    while (tries < 3) {
        tries++;
        if (coin(0.5))
            goto answered;
    }
    return false;
answered:
    return true;
}

int main(void)
{
    int tries = 0;
    do {
        reward(1);
        tries++;
        if (dial() && coin(0.8))
            return 0;
    } while (tries < 2 && ndet(2));
give_up:
    return 1;
}

// RUN: --prop 'Pmin=? [ F @give_up ]'
// VALUE: 9/100
// WHY: closed form (1-7/8*4/5)^2; Storm exact
//
// RUN: --prop 'Pmax=? [ F @answered && dial::tries == 3 && main::tries == 2 ]'
// VALUE: 3/80
// WHY: closed form 3/10 * 1/8; Storm exact

// Gambler's ruin at unfair odds. The adversary picks each stake, from a range that depends
// on the fortune: bold play is best and timid play is worst.
#define GOAL 5

int fortune = 2;

int main(void)
{
    while (0 < fortune && fortune < GOAL) {
        int most = fortune < GOAL - fortune ? fortune : GOAL - fortune;
        int stake = 1 + ndet(most);
        if (coin(0.4))
            fortune += stake;
        else
            fortune -= stake;
    }
    return 0;
}

// RUN: --prop 'Pmax fortune == 5'
// VALUE: 160/589
// WHY: closed form p^2(1+q)/(1-p^2q^2), p = 2/5; Storm exact
//
// RUN: --prop 'Pmin fortune == 5'
// VALUE: 40/211
// WHY: closed form (r^2-1)/(r^5-1), r = 3/2; Storm exact

// What one side of a branch shows about `x` says nothing about the other, though both lead to one test.
int zero, one;

int main(void)
{
    int x = uniform(4);
    if (coin(0.5)) {
        x = uniform(4);
        goto inner;
    }
    if (x == 0) {
    inner:
        if (x == 1) {
            one = 1;
            x = 1 + uniform(2);
        }
    }
    if (x == 0)
        zero = 1;
    return 0;
}

// RUN: --prop 'Pmax zero'
// VALUE: 1/4
// WHY: on either side of the coin, x ends as 0 just if it was drawn as 0

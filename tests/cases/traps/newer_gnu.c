// Forms that gcc takes and current code uses.
int score;

int main(void)
{
    int given = coin(0.3) ? 0 : 2;
    switch (given ?: 1) {
    case 1:
        int bonus = 4;
        score += bonus;
        __attribute__((fallthrough));
    case 2:
        score++;
        goto done;
    default:
    }
    score = -1;
done:
}

// RUN: --prop 'Pmax score == 5'
// VALUE: 3/10
// WHY: native enumeration

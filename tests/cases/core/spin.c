// The adversary may wander between two rooms forever. That end component holds a naive
// iteration from above at 1; the true maximum is the better of the two exits.
bool won;

int main(void)
{
    int room = 0;
    for (;;) {
        if (ndet(2))
            break;
        if (coin(0.5))
            room = 1 - room;
    }
    won = room == 0 ? coin(0.3) : coin(0.6);
    return 0;
}

// RUN: --prop 'Pmax won'
// VALUE: 3/5
// WHY: closed form max(3/10, 3/5); Storm exact
//
// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 0
// WHY: the adversary never leaves; Storm exact

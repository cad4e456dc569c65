// The adversary may idle forever at no cost. Such a run never ends, so it earns infinity on the
// way to "end" and nothing in total; the cheapest way to end is not free.
int main(void)
{
    int lane = 0;
    for (;;) {
        if (ndet(2)) {
            lane = coin(0.5);
            continue;
        }
        reward(3 - lane);
        if (lane == 0 ? coin(0.75) : coin(0.25))
            return 0;
    }
}

// RUN: --prop Rmin
// VALUE: 4
// WHY: closed form 3/(3/4); Storm exact
//
// RUN: --prop Rmax
// VALUE: inf
// WHY: idling forever never ends; Storm exact
//
// RUN: --prop 'Rmin=? [ C ]'
// VALUE: 0
// WHY: idling forever earns nothing; Storm exact
//
// RUN: --prop 'Rmax=? [ C ]'
// VALUE: 8
// WHY: closed form 2/(1/4); Storm exact

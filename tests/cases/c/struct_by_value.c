/* Structs are passed and returned by value: the callee's changes do not reach the caller's copy. */
struct stamp { long sec, usec; };
struct stamp start = {5, 700000}, deadline;

static struct stamp later(struct stamp t, long usec)
{
    t.usec += usec;
    if (t.usec >= 1000000) {
        t.usec -= 1000000;
        t.sec++;
    }
    return t;
}

int main(void)
{
    deadline = later(start, coin(0.3) ? 400000 : 100000);
    if (later(deadline, 250000).sec == deadline.sec || coin(0.2))
        deadline = later(deadline, 950000);
    return 0;
}

// RUN: --prop 'Pmax deadline.sec == 6 && start.usec == 700000'
// VALUE: 7/50
// WHY: exact: compiled by gcc and run down every choice

// A table of handlers, with the state in a struct behind a pointer. A probe goes up with 1/2, is tried again with 1/4, and
// else fails, so the link comes up with 2/3. A failed link flaps with 1/4, and else hangs in a library call's loop.
//
// RUN: --prop 'Pmin=? [ F G port.state == UP ]'
// VALUE: 2/3
// RUN: --prop 'Pmax=? [ G F port.state == FLAPPING ]'
// VALUE: 1/12
// RUN: --prop 'Pmax=? [ F G port.state == DOWN ]'
// VALUE: 1/4
// RUN: --prop 'Pmin=? [ G (port.state == DOWN => F port.state != DOWN) ]'
// VALUE: 3/4
// RUN: --prop 'Pmin=? [ (G F port.state == DOWN) => (G F port.state == FLAPPING) ]'
// VALUE: 3/4
#include <string.h>

enum state { PROBING, UP, DOWN, FLAPPING };
struct port {
    enum state state;
    bool loose;
    char name[4];
} port;

static void probe(struct port *p)
{
    if (coin(0.5))
        p->state = UP;
    else if (coin(0.5)) {
        p->loose = coin(0.25);
        p->state = DOWN;
    }
}

static void serve(struct port *p) { p->state = UP; }

static void recover(struct port *p)
{
    while (!p->loose && strlen(p->name) == 0) {}
    p->state = FLAPPING;
}

static void drop(struct port *p) { p->state = DOWN; }

static void (*const handlers[])(struct port *) = {probe, serve, recover, drop};

int main(void)
{
    for (;;)
        handlers[port.state](&port);
}

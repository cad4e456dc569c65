// Seven ring buffers, whose cursors have 15^7 values together. Each stays in range whatever the others do.
#include <qprover.h>

#define ADVANCE(cursor) if (ndet(2)) cursor = cursor == 14 ? 0 : cursor + 1

int main(void)
{
    unsigned a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0;
    while (ndet(2)) {
        ADVANCE(a);
        ADVANCE(b);
        ADVANCE(c);
        ADVANCE(d);
        ADVANCE(e);
        ADVANCE(f);
        ADVANCE(g);
        if (ndet(2))
            a = b, b = c, c = d, d = e, e = f, f = g;
    }
    if (a > 14 || coin(0.1))
        reach_error();
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/10
// WHY: no cursor passes 14, so just the coin leads to the error

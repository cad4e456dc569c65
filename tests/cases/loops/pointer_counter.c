/* Send a billion bytes, with a pointer for the counter. */
#include <qprover.h>

static char text[1000000000];

int main(void)
{
#if STYLE == 1
    for (char *end = text + sizeof text; end != text; end--)
#elif STYLE == 2
    for (char *next = text; next - text < sizeof text; next += 1)
#else
    for (char *next = text; next < text + sizeof text; next++)
#endif
        if (coin(1e-9))
            return 1;
    return 0;
}

// RUN: --prop 'Pmax exit_status == 0'
// ENGINE: game
// VALUE: 0.367879440987502600933161059081
// WHY: (1 - 1e-9)^1e9

// RUN: -D STYLE=1 --prop 'Pmax exit_status == 0'
// ENGINE: game
// VALUE: 0.367879440987502600933161059081

// RUN: -D STYLE=2 --prop 'Pmax exit_status == 0'
// ENGINE: game
// VALUE: 0.367879440987502600933161059081

/* loops/mirror.c, with the progress in a struct. */
#include <qprover.h>

struct progress {
    unsigned file, offset, pass, tries;
};

bool incomplete;

static int fetch(struct progress *p)
{
    for (p->offset = p->tries = 0; p->offset < 1000000 * 1024u;)
        if (coin(0.995))
            p->offset += 1024, p->tries = 0;
        else if (++p->tries == 3)
            return -1;
    return 0;
}

int main(void)
{
    struct progress p = {0};
    while (p.file < 100000 && p.pass < 6)
        if (fetch(&p) < 0)
            p.pass++;
        else
            p.file++, p.pass = 0;
    incomplete = p.pass != 0;
    return 0;
}

// RUN: --prop 'Pmax incomplete'
// ENGINE: game
// VALUE: 0.23141683317252900452
// WHY: 1 - (1 - (1 - (1 - LOSS^3)^BLOCKS)^PASSES)^FILES

/* loops/fading.c, with the link in a struct, counting down. */
#include <qprover.h>

struct link {
    enum { GOOD, BAD } state;
    unsigned patience;
};

bool dropped;

static bool transmit(struct link *link)
{
    if (link->state == GOOD) {
        if (coin(1e-6))
            link->state = BAD;
    } else if (uniform(4) == 0) {
        link->state = GOOD;
    }
    return link->state == BAD ? coin(0.5) : coin(0.999);
}

int main(void)
{
    struct link link = {GOOD, 8};
    for (unsigned left = 1000000000; left && !dropped; left--)
        if (transmit(&link))
            link.patience = 8;
        else
            dropped = --link.patience == 0;
    return 0;
}

// RUN: --prop 'Pmax dropped'
// ENGINE: game
// VALUE: 0.7286990193874572235
// WHY: power of the 16-state matrix of one frame

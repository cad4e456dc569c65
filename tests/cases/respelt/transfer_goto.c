/* loops/transfer.c, with `goto`, and the offset in bytes behind a pointer. */
#include <qprover.h>
#include <stdint.h>

struct session {
    uint64_t offset, size;
    int retries;
};

bool gave_up;

static void run(struct session *s)
{
next:
    if (s->offset >= s->size)
        return;
    s->retries = 0;
again:
    if (coin(0.01)) {
        if (s->retries++ < 9)
            goto again;
        gave_up = true;
        return;
    }
    s->offset += 512;
    goto next;
}

int main(void)
{
    struct session s = {.size = 512 * 8000000000};
    run(&s);
    return 0;
}

// RUN: --prop 'Pmax gave_up'
// ENGINE: game
// VALUE: 7.99999999968e-11
// WHY: 1 - (1 - LOSS^TRIES)^PACKETS

/* loops/backlog.c, with the queue behind a pointer. */
#include <qprover.h>

struct queue {
    long long length;
};

static bool step(struct queue *queue)
{
    reward(1);
    if (uniform(4))
        return --queue->length;
    ++queue->length;
    return true;
}

int main(void)
{
    struct queue queue = {1000000000};
again:
    if (step(&queue))
        goto again;
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 2000000000.0
// WHY: JOBS / (0.75 - 0.25); a 64-bit wrap changes less than the tolerance

/* loops/compaction.c, counting up, with a function for each loop. */
#include <qprover.h>

static void move_page(void)
{
    do
        reward(1);
    while (coin(0.2));
}

static void merge(unsigned pages)
{
    while (pages--)
        move_page();
}

int main(void)
{
    for (unsigned merged = 1; merged <= 1000000; merged++)
        merge(merged);
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 625000625000
// WHY: n (n + 1) / 2 moves at 5/4 each

/* loops/pieces.c, with the download in a struct. */
#include <qprover.h>

struct download {
    int total, have;
};

static bool is_new(const struct download *download)
{
    int piece = uniform(download->total);
    return !(piece < download->have);
}

int main(void)
{
    struct download download = {1000000, 0};
    do {
        download.have += is_new(&download);
        reward(1);
    } while (download.have != download.total);
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 14392726.722865723631
// WHY: coupon collector: n times the nth harmonic number

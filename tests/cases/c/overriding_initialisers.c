// An initialiser of another member of a union, or of a part of a copied struct, discards what was there.
#include <assert.h>

union word { char low; int all; };
struct point { int x, y; };
struct shape { struct point corner; union word tag; };

union word fixed = { .all = -1, .low = 1 };
struct shape nested = { { 1, 2 }, { .all = -1 }, .tag.low = 2, .corner.x = 3 };
union { char bytes[4]; int all; } same = { .bytes[0] = 1, .bytes[1] = 1 };

int main(void)
{
    struct point origin = { 1, 2 };
    union word local = { .all = -1, .low = 1 };
    struct shape copied = { .corner = origin, .corner.x = 5 };
    assert(fixed.all == 1 && local.all == 1 && same.all == 257);
    assert(nested.tag.all == 2 && nested.corner.x == 3 && nested.corner.y == 2);
    assert(copied.corner.x == 5 && copied.corner.y == 0);
    return 0;
}

// NATIVE
// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1

/* sizeof, offsetof and _Alignof under LP64 set the odds; sizeof does not evaluate its operand. */
#include <stddef.h>

struct entry {
    char state;
    long expires;
    short port;
    struct { char tag[3]; int hits; } stats;
    char last;
};
_Static_assert(sizeof(void *) == 8, "LP64");

int hit, calls;

int main(void)
{
    size_t at = uniform(sizeof(struct entry));
    hit = at >= offsetof(struct entry, stats.hits) + sizeof(calls++) && coin(1.0 / _Alignof(struct entry));
    return 0;
}

// RUN: --prop 'Pmax hit && calls == 0'
// VALUE: 1/64
// WHY: exact: compiled by gcc and run down every choice

// Which types are compatible, where a tag's scope ends, and how often a range's initialiser runs.
#include <assert.h>

enum later *early;
enum later { LATER = 1 };
enum other { OTHER = 1 };
enum { OUTER = 1 };
typedef int row[2];

int main(void)
{
    assert(!__builtin_types_compatible_p(enum later, enum other));
    assert(__builtin_types_compatible_p(enum later, unsigned));
    assert(_Generic(early, enum other *: 0, enum later *: 1));
    assert(_Generic((const row *)0, row *: 0, default: 1));

    if (sizeof(enum { OUTER = 2 }))
        assert(OUTER == 2);
    while (!sizeof(enum { OUTER = 3 })) {}
    do {} while (!sizeof(enum { OUTER = 4 }));
    switch (sizeof(enum { OUTER = 5 })) {}
    assert(OUTER == 1);

    int calls = 0;
    struct { int a, b; } pairs[3] = { [0 ... 2] = { ++calls, 7 } };
    assert(calls == 1 && pairs[0].a == 1 && pairs[2].a == 1 && pairs[1].b == 7);
    return 0;
}

// NATIVE
// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1

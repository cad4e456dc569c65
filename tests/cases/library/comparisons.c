/* qsort makes glibc's comparisons, in its order, and keeps equal elements as they were. */
#define _GNU_SOURCE
#include <assert.h>
#include <search.h>
#include <stdlib.h>

struct item { int key, place; char padding[40]; };

static unsigned trace;

static int by_key(const void *a, const void *b)
{
    const struct item *x = a, *y = b;
    trace = trace * 31 + x->place * 16 + y->place;
    return x->key - y->key;
}

static int scaled(const void *a, const void *b, void *sign)
{
    trace = trace * 31 + *(const char *)a * 16 + *(const char *)b;
    return (*(const char *)a - *(const char *)b) * *(int *)sign;
}

int main(void)
{
    struct item items[11];
    for (int count = 0; count <= 11; count++) {
        for (int i = 0; i < count; i++)
            items[i] = (struct item){(i * 7 + count) % 5, i};
        qsort(items, count, sizeof *items, by_key);
        for (int i = 1; i < count; i++)
            assert(items[i - 1].key * 16 + items[i - 1].place < items[i].key * 16 + items[i].place);
    }
    char letters[] = "quicksort";
    qsort_r(letters, 9, 1, scaled, &(int){-1});
    assert(letters[0] == 'u' && bsearch(&items[4], items, 11, sizeof *items, by_key));
    assert(lfind(&items[10], items, &(size_t){11}, sizeof *items, by_key) == &items[9]);
    assert(trace == 2167022734u);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE

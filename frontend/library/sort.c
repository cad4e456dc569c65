// Sorting and searching arrays, with the comparisons that glibc makes, in its order.

typedef int (*order_t)(const void *, const void *);
typedef int (*order_with_t)(const void *, const void *, void *);

// Merges the sorted runs from `low` to `middle` and from there to `high`.
static void merge(char *low, char *middle, char *high, size_t size, order_with_t order, void *context)
{
    char *left = low, *right = middle, *merged = __qprover_aligned(16, high - low), *to = merged;
    for (; left != middle && right != high; to += size) {
        if (order(left, right, context) <= 0)
            memcpy(to, left, size), left += size;
        else
            memcpy(to, right, size), right += size;
    }
    memcpy(to, left, middle - left);
    memcpy(low, merged, right - low);
    __qprover_release(merged);
}

// Merge sort from the top down, whose left half is the smaller. It has no recursion, so that it takes none of the
// program's depth: as each element is reached, the runs that end with it are merged, from the shortest on.
static void sort(char *base, size_t count, size_t size, order_with_t order, void *context)
{
    for (size_t end = 2; end <= count; end++) {
        for (size_t sorted = end - 1; sorted;) {
            size_t low = 0, high = count;
            for (size_t middle; (middle = low + (high - low) / 2) != sorted;) {
                low = middle < sorted ? middle : low;
                high = middle < sorted ? high : middle;
            }
            if (high != end)
                break;
            merge(base + low * size, base + sorted * size, base + end * size, size, order, context);
            sorted = low;
        }
    }
}

void qsort(void *base, size_t count, size_t size, order_t order) { sort(base, count, size, (order_with_t)order, 0); }
void qsort_r(void *base, size_t n, size_t size, order_with_t order, void *with) { sort(base, n, size, order, with); }

void *bsearch(const void *key, const void *array, size_t count, size_t size, order_t order)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const char *element = (const char *)array + middle * size;
        int side = order(key, element);
        if (side == 0)
            return (void *)element;
        if (side < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return 0;
}

static void *find(const void *key, const char *array, size_t count, size_t size, order_t order)
{
    for (size_t i = 0; i < count; i++)
        if (!order(key, array + i * size))
            return (void *)(array + i * size);
    return 0;
}

void *lfind(const void *key, const void *array, size_t *count, size_t size, order_t order)
{
    return find(key, array, *count, size, order);
}

void *lsearch(const void *key, void *array, size_t *count, size_t size, order_t order)
{
    void *found = find(key, array, *count, size, order);
    return found ? found : memcpy((char *)array + (*count)++ * size, key, size);
}

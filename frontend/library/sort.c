// Sorting and searching arrays.

typedef unsigned long size_t;
typedef int (*order_t)(const void *, const void *);
void *malloc(size_t);
void free(void *);
void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);

// Insertion sort. It is stable, so it puts equal elements where glibc's merge sort does.
void qsort(void *array, size_t count, size_t size, order_t order)
{
    if (count < 2)
        return;
    char *base = array, *held = malloc(size);
    for (size_t next = 1; next < count; next++) {
        size_t place = next;
        while (place && order(base + (place - 1) * size, base + next * size) > 0)
            place--;
        memcpy(held, base + next * size, size);
        memmove(base + (place + 1) * size, base + place * size, (next - place) * size);
        memcpy(base + place * size, held, size);
    }
    free(held);
}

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

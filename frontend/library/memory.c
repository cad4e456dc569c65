// Copying, clearing and allocating memory, in terms of the calls that the front end knows.

// As in glibc, a size of 0 frees the block.
static void *resize(void *old, size_t size)
{
    if (!old)
        return malloc(size);
    if (!size) {
        free(old);
        return 0;
    }
    void *block = malloc(size);
    if (!block)
        return 0;
    size_t old_size = __qprover_room(old);
    memcpy(block, old, old_size < size ? old_size : size);
    free(old);
    return block;
}

void bzero(void *to, size_t n) { memset(to, 0, n); }
void explicit_bzero(void *to, size_t n) { memset(to, 0, n); }
void bcopy(const void *from, void *to, size_t n) { memmove(to, from, n); }
void *realloc(void *old, size_t size) { return resize(old, size); }

void *mempcpy(void *to, const void *from, size_t n)
{
    memcpy(to, from, n);
    return (char *)to + n;
}

void *memccpy(void *to, const void *from, int stop, size_t n)
{
    unsigned char *target = to;
    const unsigned char *source = from;
    for (size_t i = 0; i < n; i++) {
        target[i] = source[i];
        if (source[i] == (unsigned char)stop)
            return target + i + 1;
    }
    return 0;
}

void *reallocarray(void *old, size_t count, size_t size)
{
    if (size && count > (size_t)-1 / size) {
        errno = ENOMEM;
        return 0;
    }
    return resize(old, count * size);
}

void *aligned_alloc(size_t alignment, size_t size) { return __qprover_aligned(alignment, size); }
void *memalign(size_t alignment, size_t size) { return __qprover_aligned(alignment, size); }
void *valloc(size_t size) { return __qprover_aligned(4096, size); }

int posix_memalign(void **block, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)))
        return EINVAL;
    void *fresh = __qprover_aligned(alignment, size);
    if (!fresh)
        return ENOMEM;
    *block = fresh;
    return 0;
}

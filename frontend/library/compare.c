// Comparing bytes and strings, in the "C" locale. The result is the difference of the first bytes that
// differ, as in glibc.

// Leaves at the first difference, so that a later byte which the adversary picked is never read.
static int compare_bytes(const unsigned char *a, const unsigned char *b, size_t n)
{
    // It may read all of both, wherever they first differ.
    __qprover_readable(a, n);
    __qprover_readable(b, n);
    for (size_t i = 0; i < n; i++) {
        unsigned char x = a[i], y = b[i];
        if (x != y)
            return x - y;
    }
    return 0;
}

static int compare(const char *a, const char *b, size_t most)
{
    for (size_t i = 0; i < most; i++) {
        unsigned char x = a[i], y = b[i];
        if (x != y)
            return x - y;
        if (!y)
            break;
    }
    return 0;
}

static int compare_folded(const char *a, const char *b, size_t most)
{
    for (size_t i = 0; i < most; i++) {
        unsigned char x = a[i], y = b[i];
        x |= (x - 65u < 26) << 5;
        y |= (y - 65u < 26) << 5;
        if (x != y)
            return x - y;
        if (!y)
            break;
    }
    return 0;
}

int memcmp(const void *a, const void *b, size_t n) { return compare_bytes(a, b, n); }
int bcmp(const void *a, const void *b, size_t n) { return compare_bytes(a, b, n); }
int strcmp(const char *a, const char *b) { return compare(a, b, -1); }
int strcoll(const char *a, const char *b) { return compare(a, b, -1); }
int strncmp(const char *a, const char *b, size_t most) { return compare(a, b, most); }
int strcasecmp(const char *a, const char *b) { return compare_folded(a, b, -1); }
int strncasecmp(const char *a, const char *b, size_t most) { return compare_folded(a, b, most); }

// Searching bytes and strings, and cutting strings into tokens.

// The first c in s, or else its NUL.
static char *first_or_end(const char *s, char c)
{
    while ((*s != c) & (*s != 0))
        s++;
    return (char *)s;
}

static char *first(const char *s, char c)
{
    char *found = first_or_end(s, c);
    if (*found != c)
        return 0;
    return found;
}

static char *last(const char *s, char c)
{
    const char *found = 0;
    do {
        if (*s == c)
            found = s;
    } while (*s++);
    return (char *)found;
}

// How many bytes at the start of s are in the set, or are not. An unknown byte costs one branch, whatever
// the size of the set.
static size_t span(const char *s, const char *set, int inside)
{
    size_t n = 0;
    for (; s[n]; n++) {
        int member = 0;
        for (const char *c = set; *c; c++)
            member |= *c == s[n];
        if (member != inside)
            break;
    }
    return n;
}

// `fold` is the bit that tells the cases of a letter apart, to ignore it, or else 0.
static char *substring(const char *s, const char *part, int fold)
{
    for (;; s++) {
        size_t i = 0;
        for (; part[i]; i++) {
            int ignored = (part[i] | 32) - 97u < 26 ? fold : 0;
            if ((s[i] | ignored) != (part[i] | ignored))
                break;
        }
        if (!part[i])
            return (char *)s;
        if (!s[i])
            return 0;
    }
}

static char *token(char *s, const char *separators, char **rest)
{
    if (!s)
        s = *rest;
    s += span(s, separators, 1);
    *rest = s + span(s, separators, 0);
    if (*rest == s)
        return 0;
    if (**rest)
        *(*rest)++ = 0;
    return s;
}

char *strchr(const char *s, int c) { return first(s, c); }
char *index(const char *s, int c) { return first(s, c); }
char *strchrnul(const char *s, int c) { return first_or_end(s, c); }
char *strrchr(const char *s, int c) { return last(s, c); }
char *rindex(const char *s, int c) { return last(s, c); }
size_t strspn(const char *s, const char *set) { return span(s, set, 1); }
size_t strcspn(const char *s, const char *set) { return span(s, set, 0); }
char *strstr(const char *s, const char *part) { return substring(s, part, 0); }
char *strcasestr(const char *s, const char *part) { return substring(s, part, 32); }
char *strtok_r(char *s, const char *separators, char **rest) { return token(s, separators, rest); }

char *strtok(char *s, const char *separators)
{
    static char *rest;
    return token(s, separators, &rest);
}

char *strpbrk(const char *s, const char *set)
{
    s += span(s, set, 0);
    if (!*s)
        return 0;
    return (char *)s;
}

char *strsep(char **rest, const char *separators)
{
    char *s = *rest;
    if (!s)
        return 0;
    char *end = s + span(s, separators, 0);
    if (*end) {
        *end = 0;
        *rest = end + 1;
    } else {
        *rest = 0;
    }
    return s;
}

void *memchr(const void *memory, int c, size_t n)
{
    const unsigned char *bytes = memory;
    for (size_t i = 0; i < n; i++)
        if (bytes[i] == (unsigned char)c)
            return (void *)(bytes + i);
    return 0;
}

void *memrchr(const void *memory, int c, size_t n)
{
    const unsigned char *bytes = memory;
    while (n--)
        if (bytes[n] == (unsigned char)c)
            return (void *)(bytes + n);
    return 0;
}

void *rawmemchr(const void *memory, int c)
{
    const unsigned char *bytes = memory;
    while (*bytes != (unsigned char)c)
        bytes++;
    return (void *)bytes;
}

void *memmem(const void *memory, size_t size, const void *part, size_t part_size)
{
    const char *bytes = memory, *wanted = part;
    for (size_t start = 0; start + part_size <= size; start++) {
        size_t i = 0;
        while (i < part_size && bytes[start + i] == wanted[i])
            i++;
        if (i == part_size)
            return (void *)(bytes + start);
    }
    return 0;
}

// Measuring and copying strings.

static size_t length(const char *s)
{
    size_t n = 0;
    while (s[n])
        n++;
    return n;
}

static size_t length_within(const char *s, size_t most)
{
    size_t n = 0;
    while (n < most && s[n])
        n++;
    return n;
}

// Copies a string, and returns the address of the copy's NUL. That is stored again, since an analysis that forgets what a
// copy holds still follows where a zero is stored.
static char *put_whole(char *to, const char *from)
{
    size_t n = length(from);
    memcpy(to, from, n + 1);
    to[n] = 0;
    return to + n;
}

// Copies n bytes and ends them with a NUL, whose address it returns.
static char *put(char *to, const char *from, size_t n)
{
    memcpy(to, from, n);
    to[n] = 0;
    return to + n;
}

static char *put_padded(char *to, const char *from, size_t size)
{
    size_t n = length_within(from, size);
    memcpy(to, from, n + (n < size));
    memset(to + n, 0, size - n);
    return to + n;
}

static size_t put_truncated(char *to, const char *from, size_t size)
{
    size_t n = length(from);
    if (size)
        put(to, from, n < size ? n : size - 1);
    return n;
}

static char *duplicate(const char *s, size_t n)
{
    char *copy = malloc(n + 1);
    if (copy)
        put(copy, s, n);
    return copy;
}

size_t strlen(const char *s) { return length(s); }
size_t strnlen(const char *s, size_t most) { return length_within(s, most); }
char *stpcpy(char *to, const char *from) { return put_whole(to, from); }
char *stpncpy(char *to, const char *from, size_t size) { return put_padded(to, from, size); }
size_t strlcpy(char *to, const char *from, size_t size) { return put_truncated(to, from, size); }
size_t strxfrm(char *to, const char *from, size_t size) { return put_truncated(to, from, size); }
char *strdup(const char *s) { return duplicate(s, length(s)); }
char *strndup(const char *s, size_t most) { return duplicate(s, length_within(s, most)); }

char *strcpy(char *to, const char *from)
{
    put_whole(to, from);
    return to;
}

char *strncpy(char *to, const char *from, size_t size)
{
    put_padded(to, from, size);
    return to;
}

char *strcat(char *to, const char *from)
{
    put_whole(to + length(to), from);
    return to;
}

char *strncat(char *to, const char *from, size_t most)
{
    put(to + length(to), from, length_within(from, most));
    return to;
}

size_t strlcat(char *to, const char *from, size_t size)
{
    size_t used = length_within(to, size);
    return used + put_truncated(to + used, from, size - used);
}

// What `_FORTIFY_SOURCE` makes of some calls. The last size is that of the object, or all ones if it is not known.

void abort(void);
char *strcpy(char *, const char *);
char *stpcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
char *strncat(char *, const char *, size_t);
int __qprover_format(char *, size_t, const char *, va_list);

static size_t within(size_t size, size_t room)
{
    if (size > room)
        abort();
    return size;
}

void *__memcpy_chk(void *to, const void *from, size_t n, size_t room) { return memcpy(to, from, within(n, room)); }
void *__memmove_chk(void *to, const void *from, size_t n, size_t room) { return memmove(to, from, within(n, room)); }
void *__memset_chk(void *to, int byte, size_t n, size_t room) { return memset(to, byte, within(n, room)); }
char *__strncpy_chk(char *to, const char *from, size_t n, size_t room) { return strncpy(to, from, within(n, room)); }
long __fdelt_chk(long descriptor) { return within(descriptor, MOST_DESCRIPTORS - 1) / (8 * sizeof(long)); }

// A string that does not fit its object is undefined behaviour in any case.
char *__strcpy_chk(char *to, const char *from, size_t room) { return strcpy(to, from); }
char *__stpcpy_chk(char *to, const char *from, size_t room) { return stpcpy(to, from); }
char *__strcat_chk(char *to, const char *from, size_t room) { return strcat(to, from); }
char *__strncat_chk(char *to, const char *from, size_t n, size_t room) { return strncat(to, from, n); }

int __vsprintf_chk(char *to, int level, size_t room, const char *format, va_list arguments)
{
    return __qprover_format(to, -1, format, arguments);
}

int __vsnprintf_chk(char *to, size_t size, int level, size_t room, const char *format, va_list arguments)
{
    return __qprover_format(to, within(size, room), format, arguments);
}

int __sprintf_chk(char *to, int level, size_t room, const char *format, ...)
{
    va_list arguments;
    __builtin_va_start(arguments, format);
    return __qprover_format(to, -1, format, arguments);
}

int __snprintf_chk(char *to, size_t size, int level, size_t room, const char *format, ...)
{
    va_list arguments;
    __builtin_va_start(arguments, format);
    return __qprover_format(to, within(size, room), format, arguments);
}

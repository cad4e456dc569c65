// The calls that print. They read their arguments, their text goes nowhere, and they never fail.

typedef __typeof__(sizeof 0) size_t;
typedef __builtin_va_list va_list;
void __qprover_readable(const void *, size_t);
void __qprover_string(const char *, size_t);
void __qprover_format(const char *, va_list);
long __qprover_unmodelled(const char *);

static int length(void) { return (unsigned)__qprover_unmodelled("the length of what is printed") >> 1; }

int puts(const char *text) { __qprover_string(text, -1); return length(); }
int fputs(const char *text, void *stream) { __qprover_string(text, -1); return 1; }
int fputs_unlocked(const char *text, void *stream) { __qprover_string(text, -1); return 1; }
int putchar(int c) { return (unsigned char)c; }
int putchar_unlocked(int c) { return (unsigned char)c; }
int fputc(int c, void *stream) { return (unsigned char)c; }
int fputc_unlocked(int c, void *stream) { return (unsigned char)c; }
int putc(int c, void *stream) { return (unsigned char)c; }
int putc_unlocked(int c, void *stream) { return (unsigned char)c; }

size_t fwrite(const void *from, size_t size, size_t count, void *stream)
{
    __qprover_readable(from, size * count);
    return size ? count : 0;
}

size_t fwrite_unlocked(const void *from, size_t size, size_t count, void *stream)
{
    __qprover_readable(from, size * count);
    return size ? count : 0;
}

int vprintf(const char *format, va_list list) { __qprover_format(format, list); return length(); }
int vfprintf(void *stream, const char *format, va_list list) { __qprover_format(format, list); return length(); }
int vdprintf(int fd, const char *format, va_list list) { __qprover_format(format, list); return length(); }
void vsyslog(int priority, const char *format, va_list list) { __qprover_format(format, list); }
void vwarn(const char *format, va_list list) { if (format) __qprover_format(format, list); }
void vwarnx(const char *format, va_list list) { if (format) __qprover_format(format, list); }
int wprintf(const void *format, ...) { return length(); }
int fwprintf(void *stream, const void *format, ...) { return length(); }
void perror(const char *text) { if (text) __qprover_string(text, -1); }
void herror(const char *text) { if (text) __qprover_string(text, -1); }
void psignal(int number, const char *text) { if (text) __qprover_string(text, -1); }

int fflush(void *stream) { return 0; }
int fflush_unlocked(void *stream) { return 0; }
void setbuf(void *stream, char *buffer) {}
int setvbuf(void *stream, char *buffer, int mode, size_t size) { return 0; }
void setlinebuf(void *stream) {}
void openlog(const char *name, int options, int facility) {}
void closelog(void) {}

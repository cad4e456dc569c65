// Streams, and the calls that print to them. Those read their arguments, and their text goes nowhere.

// It is no smaller than glibc's, whose inline functions then find a stream with no buffer.
struct _IO_FILE {
    struct stream state;
    void *rest[40];
};

static FILE input = {{NO_WRITES, 0}}, output = {{NO_READS, 1}}, errors = {{NO_READS, 2}};
FILE *stdin = &input;
FILE *stdout = &output;
FILE *stderr = &errors;

struct stream *__qprover_stream(FILE *file) { return &file->state; }
FILE *__qprover_new_stream(void) { return memset(__qprover_aligned(16, sizeof(FILE)), 0, sizeof(FILE)); }

// glibc lets a program print to a standard stream that it has closed.
void __qprover_close_stream(FILE *file)
{
    if (file != &input && file != &output && file != &errors)
        __qprover_release(file);
}

// Whether the stream takes output. It does unless it is open just for reading.
int __qprover_write_to(FILE *file)
{
    if (!(file->state.flags & NO_WRITES))
        return 1;
    file->state.flags |= IN_ERROR;
    errno = EBADF;
    return 0;
}

static int put_string(const char *text, FILE *file)
{
    __qprover_string(text, -1);
    return __qprover_write_to(file) ? 1 : EOF;
}

static size_t put_items(const void *items, size_t size, size_t count, FILE *file)
{
    __qprover_readable(items, size * count);
    return size && count && __qprover_write_to(file) ? count : 0;
}

// The standard promises just a result that is not negative.
static int some_length(void) { return __qprover_unmodelled("the length of what is printed") & INT_MAX; }

int puts(const char *text) { return __qprover_string(text, -1), some_length(); }
int fputs(const char *text, FILE *file) { return put_string(text, file); }
int fputs_unlocked(const char *text, FILE *file) { return put_string(text, file); }
int putchar(int c) { return (unsigned char)c; }
int putchar_unlocked(int c) { return (unsigned char)c; }
int fputc(int c, FILE *file) { return __qprover_write_to(file) ? (unsigned char)c : EOF; }
int fputc_unlocked(int c, FILE *file) { return __qprover_write_to(file) ? (unsigned char)c : EOF; }
int putc(int c, FILE *file) { return __qprover_write_to(file) ? (unsigned char)c : EOF; }
int putc_unlocked(int c, FILE *file) { return __qprover_write_to(file) ? (unsigned char)c : EOF; }
size_t fwrite(const void *items, size_t size, size_t count, FILE *file) { return put_items(items, size, count, file); }
size_t fwrite_unlocked(const void *items, size_t size, size_t n, FILE *file) { return put_items(items, size, n, file); }
int wprintf(const void *format, ...) { return some_length(); }
int fwprintf(FILE *file, const void *format, ...) { return __qprover_write_to(file) ? some_length() : EOF; }

static void put_prefix(const char *text)
{
    if (text)
        __qprover_string(text, -1);
}

void perror(const char *text) { put_prefix(text); }
void herror(const char *text) { put_prefix(text); }
void psignal(int number, const char *text) { put_prefix(text); }
void openlog(const char *name, int options, int facility) { put_prefix(name); }
void closelog(void) {}

int setlogmask(int mask)
{
    static int current = 0xff;
    int old = current;
    current = mask ? mask : old;
    return old;
}

static int touch(FILE *file) { return __qprover_readable(file, 1), 0; }

int fflush(FILE *file) { return file ? touch(file) : 0; }
int fflush_unlocked(FILE *file) { return file ? touch(file) : 0; }
void setbuf(FILE *file, char *buffer) { touch(file); }
void setbuffer(FILE *file, char *buffer, size_t size) { touch(file); }
void setlinebuf(FILE *file) { touch(file); }
int setvbuf(FILE *file, char *buffer, int mode, size_t size) { return touch(file), mode - 0u < 3 ? 0 : EOF; }
void flockfile(FILE *file) { touch(file); }
int ftrylockfile(FILE *file) { return touch(file); }
void funlockfile(FILE *file) { touch(file); }
size_t __fpending(FILE *file) { return touch(file), __qprover_unmodelled("what a stream has buffered"); }

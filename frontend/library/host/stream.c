// Opening and reading streams. The adversary picks what they hold, and where they end or fail.

// glibc's first buffer for a line.
enum { SHORT_LINE = 120 };

extern FILE *stdin;

// Returns the flags, or -1.
static int read_mode(const char *mode)
{
    if (*mode != 'r' && *mode != 'w' && *mode != 'a')
        return fail(EINVAL);
    int flags = *mode == 'r' ? NO_WRITES : NO_READS;
    for (; *mode; mode++)
        flags = *mode == '+' ? 0 : flags;
    return flags;
}

static FILE *stream_on(FILE *file, int descriptor, int flags)
{
    struct stream *stream = __qprover_stream(file);
    stream->flags = flags;
    stream->descriptor = descriptor;
    return file;
}

// The descriptor is a choice of its own, which is dropped unless the program asks for it.
static inline FILE *open_stream(const char *path, const char *mode)
{
    __qprover_string(path, -1);
    __qprover_wait();
    int flags = read_mode(mode);
    if (flags < 0 || status())
        return 0;
    int descriptor = __qprover_pick(RESULT, 0, MOST_DESCRIPTORS - 1);
    return stream_on(__qprover_new_stream(), descriptor, flags);
}

FILE *fopen(const char *path, const char *mode) { return open_stream(path, mode); }
FILE *fopen64(const char *path, const char *mode) { return open_stream(path, mode); }
FILE *popen(const char *command, const char *mode) { return open_stream(command, mode); }
FILE *tmpfile(void) { return open_stream("", "w+"); }

FILE *fdopen(int descriptor, const char *mode)
{
    int flags = read_mode(mode);
    return flags < 0 || status() ? 0 : stream_on(__qprover_new_stream(), descriptor, flags);
}

FILE *freopen(const char *path, const char *mode, FILE *file)
{
    if (path)
        __qprover_string(path, -1);
    int flags = read_mode(mode);
    return flags < 0 || status() ? 0 : stream_on(file, __qprover_stream(file)->descriptor, flags);
}

int pclose(FILE *file)
{
    __qprover_readable(file, 1);
    __qprover_close_stream(file);
    __qprover_wait();
    return count_up_to(0xffff);
}

static inline int seek_stream(FILE *file)
{
    struct stream *stream = __qprover_stream(file);
    int flags = stream->flags;
    if (status())
        return -1;
    stream->flags = flags & ~(AT_END | HAS_PUSHED);
    return 0;
}

int fseek(FILE *file, long offset, int whence) { return seek_stream(file); }
int fseeko(FILE *file, off_t offset, int whence) { return seek_stream(file); }
long ftell(FILE *file) { return __qprover_readable(file, 1), count_up_to(-1ul >> 1); }
off_t ftello(FILE *file) { return __qprover_readable(file, 1), count_up_to(-1ull >> (65 - 8 * sizeof(off_t))); }

// ---- Reading ----

// The adversary's choice of what is read covers a character that was pushed back.
static struct stream *start_reading(FILE *file)
{
    struct stream *stream = __qprover_stream(file);
    stream->flags &= ~HAS_PUSHED;
    __qprover_wait();
    return stream;
}

// The stream ends or fails. Returns the flag that says which.
static inline int stop_reading(int role, struct stream *stream)
{
    int flag = __qprover_pick(role, 0, 1) ? fail_somehow(), IN_ERROR : AT_END;
    stream->flags |= flag;
    return flag;
}

// The last line need not have an end.
static inline void may_reach_end(int role, struct stream *stream) { stream->flags |= __qprover_pick(role, 0, 1) * AT_END; }

static inline int read_character(FILE *file)
{
    struct stream *stream = __qprover_stream(file);
    if (stream->flags & HAS_PUSHED) {
        stream->flags &= ~HAS_PUSHED;
        return stream->pushed;
    }
    __qprover_wait();
    int c = __qprover_pick(RESULT, EOF, 255);
    if (c == EOF)
        stop_reading(0, stream);
    return c;
}

int getc(FILE *file) { return read_character(file); }
int getc_unlocked(FILE *file) { return read_character(file); }
int fgetc(FILE *file) { return read_character(file); }
int fgetc_unlocked(FILE *file) { return read_character(file); }
int getchar(void) { return read_character(stdin); }
int getchar_unlocked(void) { return read_character(stdin); }

// Part of one more item may have been read.
static inline size_t read_items(void *items, size_t size, size_t count, FILE *file)
{
    size_t total = size * count;
    __qprover_writable(items, total);
    struct stream *stream = start_reading(file);
    if (!total)
        return 0;
    size_t read = __qprover_pick(RESULT, 0, count);
    __qprover_fill(0, items, read < count ? read * size + size - 1 : total, total);
    if (read < count)
        stop_reading(3, stream);
    return read;
}

size_t fread(void *items, size_t size, size_t count, FILE *file) { return read_items(items, size, count, file); }
size_t fread_unlocked(void *items, size_t size, size_t n, FILE *file) { return read_items(items, size, n, file); }

// After an error the buffer may hold anything. At the end of the stream, it is left alone.
static inline char *read_line(char *buffer, int size, FILE *file)
{
    if (size < 1)
        return 0;
    __qprover_writable(buffer, size);
    struct stream *stream = start_reading(file);
    if (__qprover_pick(RESULT, 0, 1)) {
        pick_string(0, buffer, size);
        may_reach_end(2, stream);
        return buffer;
    }
    if (stop_reading(2, stream) == IN_ERROR)
        __qprover_fill(0, buffer, size - 1, size - 1);
    return 0;
}

char *fgets(char *buffer, int size, FILE *file) { return read_line(buffer, size, file); }
char *fgets_unlocked(char *buffer, int size, FILE *file) { return read_line(buffer, size, file); }

// A line that does not fit the buffer may have any length, and its text is not modelled.
static inline ssize_t read_record(char **line, size_t *size, FILE *file)
{
    struct stream *stream = start_reading(file);
    if (!*line || !*size)
        *line = malloc(*size = SHORT_LINE);
    __qprover_writable(*line, *size);
    size_t length = __qprover_pick(RESULT, 0, *size);
    if (!length) {
        stop_reading(2, stream);
        return -1;
    }
    if (length == *size) {
        length += __qprover_pick(RESULT, 0, (size_t)-1 >> 2);
        *size = length + 1 > 2 * *size ? length + 1 : 2 * *size;
        free(*line);
        *line = __qprover_elsewhere(*size);
    } else {
        __qprover_fill(0, *line, *size, *size);
        (*line)[length] = 0;
    }
    may_reach_end(2, stream);
    return length;
}

ssize_t getline(char **line, size_t *size, FILE *file) { return read_record(line, size, file); }
ssize_t getdelim(char **line, size_t *size, int delimiter, FILE *file) { return read_record(line, size, file); }

// ---- Formatted input ----

// A string with no width may be as long as the adversary likes, which is one byte too long at the most.
static inline void scan_value(int role, const struct conversion *how, char *target)
{
    if (!is_text(how->kind))
        return __qprover_fill(role, target, how->size, how->size);
    if (how->kind == 'c')
        return __qprover_fill(role, target, how->width, how->width);
    __qprover_writable(target, 1);
    size_t room = __qprover_room(target);
    pick_string(role, target, how->width < room ? how->width + 1 : room);
    __qprover_writable(target, __qprover_pick(role, 0, how->width >= room) ? room + 1 : 0);
}

// The adversary picks how many values match, and what they are. The role is that of the first.
static inline int scan_stream(int role, FILE *file, const char *format, va_list arguments)
{
    struct stream *stream = start_reading(file);
    int stored = 0;
    for (; *format; format++) {
        if (*format != '%' || *++format == '%')
            continue;
        struct conversion how;
        format = read_conversion(format, &how);
        if (how.is_dropped)
            continue;
        if (!__qprover_pick(RESULT, 0, 1))
            break;
        char *target = __builtin_va_arg(arguments, char *);
        scan_value(role, &how, target);
        stored += how.kind != 'n';
    }
    if (!__qprover_pick(RESULT, 0, 1))
        return stored;
    stop_reading(0, stream);
    return stored || __qprover_pick(RESULT, 0, 1) ? stored : EOF;
}

int vscanf(const char *format, va_list arguments) { return scan_stream(1, stdin, format, arguments); }
int vfscanf(FILE *file, const char *format, va_list arguments) { return scan_stream(2, file, format, arguments); }

int scanf(const char *format, ...)
{
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan_stream(1, stdin, format, arguments);
}

int fscanf(FILE *file, const char *format, ...)
{
    va_list arguments;
    __builtin_va_start(arguments, format);
    return scan_stream(2, file, format, arguments);
}

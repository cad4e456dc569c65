// What the models share.

typedef __typeof__(sizeof 0) size_t;
typedef __typeof__((char *)0 - (char *)0) ssize_t;
typedef __attribute__((mode(SI))) unsigned uint32_t;
typedef unsigned socklen_t;
typedef __builtin_va_list va_list;
typedef struct _IO_FILE FILE;

extern int errno;

// ---- What C cannot say ----

// The bytes from an address to the end of its object.
size_t __qprover_room(const void *);
// Whether two addresses belong to one object.
int __qprover_same_object(const void *, const void *);
// As `aligned_alloc` and `free`, even if the program has its own.
void *__qprover_aligned(size_t alignment, size_t size);
void __qprover_release(void *);
// The strings that `--env` gives, and then null.
char **__qprover_environment(void);
// `argv[0]`, or its part after the last slash.
char *__qprover_invocation_name(int is_short);

// Undefined behaviour unless so many bytes can be read, or written.
void __qprover_readable(const void *, size_t);
void __qprover_writable(void *, size_t);
// The same unless bytes can be read up to a zero, or up to the most.
void __qprover_string(const char *, size_t most);
// The same, as a copy between overlapping bytes, unless the condition holds.
void __qprover_apart(int);

// The run stops in that way, or never does anything again.
void __qprover_killed(int signal);
void __qprover_abort(void);
void __qprover_hang(void);
// The call may take time, in which a timer may be due.
void __qprover_wait(void);

// A role says what a choice is for: one of these, or the index of an argument. It is a constant, or the first parameter
// of an inline function. Such a function is copied for each library call, so its choices are known by that call's name.
enum { RESULT = -1, ERRNO = -2 };
// The adversary picks a value from a small constant to `most`. If there is none, it is that constant.
long long __qprover_pick(int role, signed char least, long long most);
// It picks the first `count` bytes of a buffer, which must have room for `most`.
void __qprover_fill(int role, void *, size_t count, size_t most);

// A value that is not modelled.
long long __qprover_unmodelled(const char *what);
// Anything may follow.
void __qprover_give_up(const char *what);
// The output lists this, if a run can get here.
void __qprover_assumption(const char *what);

// ---- What one model gives to others ----

void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void free(void *);
void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);

// As `getenv`, even if the program has its own.
char *__qprover_variable(const char *name);

// A string whose characters are not modelled.
char *__qprover_some_text(void);
// The address of so many bytes of pages that are not modelled.
void *__qprover_elsewhere(size_t);

// How a signal was sent.
enum { SI_TKILL = -6, SI_QUEUE = -1, SI_USER = 0, SI_KERNEL = 0x80 };
// The program sends itself a signal. The result is that of `raise`.
int __qprover_send_signal(int number, int code, int sender, void *value);
// As `__qprover_wait`, for a call that has its own mask of signals unless that is null.
void __qprover_wait_under(const void *mask);

// What is kept of a stream. The flags have the place and the meaning that glibc's inline functions expect.
enum { NO_READS = 4, NO_WRITES = 8, AT_END = 0x10, IN_ERROR = 0x20, HAS_PUSHED = 0x100 };
struct stream {
    int flags;
    short descriptor;
    unsigned char pushed;
};
struct stream *__qprover_stream(FILE *);
FILE *__qprover_new_stream(void);
void __qprover_close_stream(FILE *);

static int is_little_endian(void)
{
    static const union { unsigned short word; unsigned char first; } one = {1};
    return one.first;
}

// ---- Results ----

enum { EOF = -1, INT_MAX = -1u >> 1, MOST_DESCRIPTORS = 1024 };

static int fail(int number)
{
    errno = number;
    return -1;
}

static inline int fail_somehow(void) { return fail(__qprover_pick(ERRNO, 1, EHWPOISON > EDQUOT ? EHWPOISON : EDQUOT)); }

// A result from 0 to `most`, or a failure.
static inline long long count_up_to(long long most)
{
    long long count = __qprover_pick(RESULT, -1, most);
    if (count < 0)
        fail_somehow();
    return count;
}

static inline int status(void) { return count_up_to(0); }
static inline int new_descriptor(void) { return count_up_to(MOST_DESCRIPTORS - 1); }

static inline int new_pair(int role, int descriptors[2])
{
    __qprover_writable(descriptors, 2 * sizeof(int));
    if (status())
        return -1;
    descriptors[0] = __qprover_pick(role, 0, MOST_DESCRIPTORS - 1);
    descriptors[1] = __qprover_pick(role, 0, MOST_DESCRIPTORS - 1);
    return 0;
}

// The adversary fills a buffer if a call succeeds.
static inline int status_filling(int role, void *buffer, size_t size)
{
    __qprover_writable(buffer, size);
    if (status())
        return -1;
    __qprover_fill(role, buffer, size, size);
    return 0;
}

// The adversary picks a string that fits the buffer. It picks the bytes after the terminator too, so that a loop does
// not gather old ones.
static inline void pick_string(int role, char *buffer, size_t size)
{
    __qprover_fill(role, buffer, size, size);
    buffer[__qprover_pick(role, 0, size - 1)] = 0;
}

// ---- Formats ----

// Reads the modifiers of a conversion, such as `ll`, and returns the size of the integer that they mean.
static size_t modified_size(const char **format)
{
    char first = **format;
    if (first != 'h' && first != 'l' && first != 'z' && first != 't' && first != 'j' && first != 'q' && first != 'L')
        return sizeof(int);
    int is_doubled = *++*format == first;
    *format += is_doubled;
    if (first == 'h')
        return is_doubled ? 1 : sizeof(short);
    return first == 'l' && !is_doubled ? sizeof(long) : first == 'z' || first == 't' ? sizeof(size_t) : 8;
}

static void store_integer(void *to, size_t size, unsigned long long value)
{
    switch (size) {
    case 1: *(char *)to = value; break;
    case 2: *(short *)to = value; break;
    case 4: *(uint32_t *)to = value; break;
    default: *(long long *)to = value;
    }
}

// A conversion of `scanf`.
struct conversion {
    char kind;
    // The most characters, which are all ones if the format does not say, and the bytes of a number.
    size_t width, size;
    int is_dropped;
    // The text between the brackets of `%[...]` starts here.
    const char *set;
};

static int is_text(char kind) { return kind == 'c' || kind == 's' || kind == '['; }
static int is_real(char kind) { return (kind | 32) == 'a' || (kind | 32) - 101u < 3; }

// Reads what follows the `%`, and returns where its last character is.
static const char *read_conversion(const char *format, struct conversion *it)
{
    it->is_dropped = *format == '*';
    for (it->width = 0, format += it->is_dropped; *format - 48u < 10; format++)
        it->width = it->width * 10 + (*format - 48);
    const char *modifiers = format;
    it->size = modified_size(&format);
    char kind = it->kind = *format;
    it->width = it->width ? it->width : kind == 'c' ? 1 : -1;
    if (is_real(kind))
        it->size = format == modifiers ? sizeof(float) : *modifiers == 'l' ? sizeof(double) : sizeof(long double);
    int is_integer = kind == 'd' || kind == 'i' || kind == 'u' || kind == 'o' || (kind | 32) == 'x' || kind == 'n';
    if (is_text(kind) ? format != modifiers : !is_integer && !is_real(kind))
        __qprover_give_up("this conversion of `scanf`");
    if (kind != '[')
        return format;
    it->set = ++format;
    format += *format == '^';
    for (format += *format == ']'; *format != ']'; format++)
        if (!*format)
            __qprover_give_up("`%[` with no `]` in `scanf`");
    return format;
}

// ---- Buffers in several parts ----

// Linux refuses more parts.
enum { IOV_MAX = 1024 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }
static size_t excess(size_t a, size_t b) { return a > b ? a - b : 0; }

static inline size_t size_of_parts(int are_written, const struct iovec *parts, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (are_written)
            __qprover_writable(parts[i].iov_base, parts[i].iov_len);
        else
            __qprover_readable(parts[i].iov_base, parts[i].iov_len);
        size += parts[i].iov_len;
    }
    return size;
}

// The adversary picks the first `size` bytes. A negative size is none.
static inline void fill_parts(int role, const struct iovec *parts, size_t count, ssize_t size)
{
    size_t left = size < 0 ? 0 : size;
    for (size_t i = 0; i < count; i++) {
        size_t room = parts[i].iov_len;
        __qprover_fill(role, parts[i].iov_base, left < room ? left : room, room);
        left = left < room ? 0 : left - room;
    }
}

// The adversary picks a result from -1 to `most`, and as many bytes as fit.
static inline ssize_t receive(int role, void *buffer, size_t size, long long most)
{
    __qprover_writable(buffer, size);
    __qprover_wait();
    ssize_t count = __qprover_pick(RESULT, -1, most);
    __qprover_fill(role, buffer, count < 0 ? 0 : count < size ? count : size, size);
    if (count < 0)
        fail_somehow();
    return count;
}

// `getrandom`, which gives all that is asked for unless a flag says otherwise.
static inline ssize_t pick_entropy(int role, void *buffer, size_t size, unsigned flags)
{
    if (flags)
        return receive(role, buffer, size, size);
    __qprover_fill(role, buffer, size, size);
    return size;
}

// Formatting into a buffer, and counting what `printf` prints. The functions are inline so that the two share no code,
// and the slicer can drop one without the other.
//
// Integers, characters and strings are exact. The text of a floating-point number or an address is not
// modelled: from there on the abstraction picks the bytes, and the length within what the format allows.

char *strerror(int);

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16 };

// The output. `length` counts all of the text, and the first `capacity` bytes of that are stored.
struct sink {
    char *buffer;
    size_t capacity, length;
};

static inline void put(struct sink *out, char c)
{
    if (out->length < out->capacity)
        out->buffer[out->length] = c;
    out->length++;
}

static inline void repeat(struct sink *out, char c, size_t n)
{
    size_t stored = least(n, excess(out->capacity, out->length));
    if (stored)
        memset(out->buffer + out->length, c, stored);
    out->length += n;
}

static inline void put_text(struct sink *out, const char *text, size_t n, int flags, size_t width)
{
    if (!(flags & LEFT))
        repeat(out, ' ', excess(width, n));
    size_t stored = least(n, excess(out->capacity, out->length));
    if (stored)
        memcpy(out->buffer + out->length, text, stored);
    out->length += n;
    if (flags & LEFT)
        repeat(out, ' ', excess(width, n));
}

// A negative precision is none.
static inline void put_string(struct sink *out, const char *s, int flags, size_t width, long precision)
{
    if (!s)
        s = (size_t)precision < 6 ? "" : "(null)";
    size_t n = 0;
    while (n < (size_t)precision && s[n])
        n++;
    if (out->capacity && __qprover_same_object(s, out->buffer))
        __qprover_apart(s + n < out->buffer || s > out->buffer + least(out->length, out->capacity));
    put_text(out, s, n, flags, width);
}

// Branches only compare the value with powers of the base, so an unknown value is divided only where its
// digits are read.
static inline void put_integer(struct sink *out, unsigned long long value, char sign, char kind, int flags,
                               size_t width, long precision)
{
    unsigned long long base = kind == 'o' ? 8 : (kind | 32) == 'x' ? 16 : 10, power = 1;
    size_t digits = 1;
    for (; power <= -1ull / base && value >= power * base; power *= base)
        digits++;
    if (precision == 0 && value == 0)
        digits = 0;
    size_t zeros = precision < 0 ? 0 : excess(precision, digits);
    if ((flags & ALTERNATE) && base == 8 && !zeros && (value || !digits))
        zeros = 1;
    int prefixed = (flags & ALTERNATE) && base == 16 && value;
    size_t padding = excess(width, (sign != 0) + 2 * prefixed + zeros + digits);
    if ((flags & (ZEROS | LEFT)) == ZEROS && precision < 0) {
        zeros += padding;
        padding = 0;
    }

    if (!(flags & LEFT))
        repeat(out, ' ', padding);
    if (sign)
        put(out, sign);
    if (prefixed) {
        put(out, '0');
        put(out, kind);
    }
    repeat(out, '0', zeros);
    for (; digits; digits--, power /= base) {
        int digit = value / power % base;
        put(out, digit + (digit < 10 ? '0' : kind - 'x' + 'a' - 10));
    }
    if (flags & LEFT)
        repeat(out, ' ', padding);
}

static int flag(char c)
{
    return (c == '-') * LEFT | (c == '+') * PLUS | (c == ' ') * SPACE | (c == '#') * ALTERNATE
        | (c == '0') * ZEROS;
}

static inline int format(char *buffer, size_t size, const char *f, va_list arguments)
{
    struct sink out = {buffer, excess(size, 1), 0};
    // Where the text stops being modelled, and how many bytes the conversions that are not may take: with
    // any values, and with these.
    size_t exact = -1, reach = 0, slack = 0;

    for (; *f; f++) {
        if (*f != '%') {
            put(&out, *f);
            continue;
        }
        int flags = 0;
        long width = 0, precision = -1;
        for (f++; flag(*f) || *f == '\''; f++)
            flags |= flag(*f);
        if (*f == '*') {
            width = __builtin_va_arg(arguments, int);
            flags |= width < 0 ? LEFT : 0;
            width = width < 0 ? -width : width;
            f++;
        }
        for (; *f - 48u < 10; f++)
            width = width * 10 + (*f - '0');
        if (*f == '.') {
            precision = 0;
            if (*++f == '*') {
                precision = __builtin_va_arg(arguments, int);
                f++;
            }
            for (; *f - 48u < 10; f++)
                precision = precision * 10 + (*f - '0');
        }
        const char *modifiers = f;
        size_t bytes = modified_size(&f);
        int is_plain = f == modifiers;

        char kind = *f;
        if ((kind == 'd') | (kind == 'i') | (kind == 'u') | (kind == 'o') | ((kind | 32) == 'x')) {
            unsigned long long value, mask = -1ull >> (64 - 8 * bytes);
            if (bytes > sizeof(long))
                value = __builtin_va_arg(arguments, unsigned long long);
            else if (bytes > sizeof(int))
                value = __builtin_va_arg(arguments, unsigned long);
            else
                value = __builtin_va_arg(arguments, unsigned) & mask;
            char sign = 0;
            if ((kind == 'd') | (kind == 'i')) {
                sign = flags & PLUS ? '+' : flags & SPACE ? ' ' : 0;
                if (value > mask >> 1) {
                    sign = '-';
                    value = -value & mask;
                }
            }
            put_integer(&out, value, sign, kind, flags, width, precision);
        } else if (kind == 's' && is_plain) {
            put_string(&out, __builtin_va_arg(arguments, const char *), flags, width, precision);
        } else if (kind == 'c' && is_plain) {
            char c = __builtin_va_arg(arguments, int);
            put_text(&out, &c, 1, flags, width);
        } else if (kind == '%') {
            put(&out, '%');
        } else if (kind == 'm' && !(flags & ALTERNATE)) {
            put_string(&out, strerror(errno), flags, width, precision);
        } else if (kind == 'n') {
            size_t more = __qprover_unmodelled("the text of a floating-point number or an address");
            store_integer(__builtin_va_arg(arguments, void *), bytes, out.length + (reach ? least(more, slack) : 0));
        } else if ((kind == 'p') | ((kind | 32) == 'a') | ((kind | 32) - 101u < 3)) {
            // A sign, a prefix, a point and an exponent, or the digits of a number below 1e9, fit in 11 bytes.
            size_t usual = 11 + (precision < 0 ? (kind | 32) == 'f' ? 6 : *modifiers == 'L' ? 30 : 13 : precision), longest = usual;
            size_t needed = usual;
            if (kind == 'p') {
                __builtin_va_arg(arguments, void *);
                needed = longest = usual + 8;
            } else {
                double x = *modifiers == 'L' ? __builtin_va_arg(arguments, long double) : __builtin_va_arg(arguments, double);
                if ((kind | 32) == 'f') {
                    longest = usual + (*modifiers == 'L' ? 4930 : 300);
                    needed = (x > -9e8) & (x < 9e8) ? usual : longest;
                }
            }
            exact = least(exact, out.length);
            reach += longest + excess(width, longest);
            slack += needed + excess(width, needed);
        } else {
            __qprover_give_up("this conversion in a format");
        }
    }

    if (reach) {
        size_t end = least(least(out.length + reach, out.capacity), __qprover_room(buffer));
        for (size_t i = exact; i < end; i++)
            buffer[i] = __qprover_unmodelled("the text of a floating-point number or an address");
        out.length += least(__qprover_unmodelled("the text of a floating-point number or an address"), slack);
    }
    if (size)
        buffer[least(out.length, out.capacity)] = 0;
    return out.length;
}

// A format may not lie in the buffer either.
int __qprover_format(char *to, size_t size, const char *f, va_list arguments)
{
    __qprover_apart(!size || f != to);
    return format(to, size, f, arguments);
}

// What `printf` returns, and what it stores for `%n`. `warn` and its kin take a null format.
int __qprover_print(const char *f, void *packed)
{
    va_list arguments;
    *(void **)arguments = packed;
    return f ? format(0, 0, f, arguments) : 0;
}

static int format_anew(char **result, const char *f, va_list arguments)
{
    va_list again;
    __builtin_va_copy(again, arguments);
    size_t size = __qprover_format(0, 0, f, again) + (size_t)1;
    __builtin_va_end(again);
    char *text = malloc(size);
    int length = text ? __qprover_format(text, size, f, arguments) : -1;
    *result = text;
    return length;
}

int vsnprintf(char *to, size_t size, const char *f, va_list arguments) { return __qprover_format(to, size, f, arguments); }
int vsprintf(char *to, const char *f, va_list arguments) { return __qprover_format(to, -1, f, arguments); }
int vasprintf(char **result, const char *f, va_list arguments) { return format_anew(result, f, arguments); }

int snprintf(char *to, size_t size, const char *f, ...)
{
    va_list arguments;
    __builtin_va_start(arguments, f);
    int length = __qprover_format(to, size, f, arguments);
    __builtin_va_end(arguments);
    return length;
}

int sprintf(char *to, const char *f, ...)
{
    va_list arguments;
    __builtin_va_start(arguments, f);
    int length = __qprover_format(to, -1, f, arguments);
    __builtin_va_end(arguments);
    return length;
}

int asprintf(char **result, const char *f, ...)
{
    va_list arguments;
    __builtin_va_start(arguments, f);
    int length = format_anew(result, f, arguments);
    __builtin_va_end(arguments);
    return length;
}

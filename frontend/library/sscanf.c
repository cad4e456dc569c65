// Reading formatted text.

long long strtoll(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
long strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
float strtof(const char *, char **);
double strtod(const char *, char **);
long double strtold(const char *, char **);

static int is_space(char c) { return (c == ' ') | (c - 9u < 5); }

static const char *skip_spaces(const char *s)
{
    while (is_space(*s))
        s++;
    return s;
}

static int is_digit(char c, unsigned base)
{
    return c - 48u < (base < 10 ? base : 10) || (base == 16 && (c | 32) - 97u < 6);
}

// A string of the first n characters.
static char *prefix_of(const char *s, size_t n)
{
    char *copy = memcpy(__qprover_aligned(16, n + 1), s, n);
    copy[n] = 0;
    return copy;
}

// Each reader returns the number of characters that it took, which is 0 if the text does not match. The target is null
// if the value is dropped.
static size_t read_integer(const char *s, const struct conversion *how, void *target)
{
    char kind = how->kind;
    size_t n = *s == '-' || *s == '+';
    unsigned base = (kind | 32) == 'x' ? 16 : kind == 'o' || (kind == 'i' && s[n] == '0') ? 8 : 10;
    char prefix = n + 1 < how->width && s[n] == '0' ? s[n + 1] | 32 : 0;
    int is_prefixed = prefix == 'x' && (kind == 'i' || base == 16);
    if (is_prefixed)
        n += 2, base = 16;
    size_t first = n;
    while (n < how->width && is_digit(s[n], base))
        n++;
    // Versions of glibc differ on these.
    if ((is_prefixed && n == first) || (prefix == 'b' && kind == 'i'))
        __qprover_give_up("`sscanf` of `0b`, or of `0x` with no digit");
    if (n == first)
        return 0;
    char *number = prefix_of(s, n);
    if (target && how->size > sizeof(long))
        store_integer(target, 8, kind == 'd' || kind == 'i' ? strtoll(number, 0, base) : strtoull(number, 0, base));
    else if (target)
        store_integer(target, how->size, kind == 'd' || kind == 'i' ? strtol(number, 0, base) : strtoul(number, 0, base));
    __qprover_release(number);
    return n;
}

static size_t read_real(const char *s, const struct conversion *how, void *target)
{
    size_t n = *s == '-' || *s == '+', digits = 0;
    for (int has_point = 0; n < how->width && (is_digit(s[n], 10) || (s[n] == '.' && !has_point)); n++)
        has_point |= s[n] == '.', digits += s[n] != '.';
    char next = n < how->width ? s[n] | 32 : 0;
    if (digits && next == 'e') {
        n += 1 + (s[n + 1] == '-' || s[n + 1] == '+');
        for (; n < how->width && is_digit(s[n], 10); n++)
            next = 0;
    }
    if (digits ? next == 'e' || next == 'x' : next == 'i' || next == 'n')
        __qprover_give_up("`sscanf` of a number that is no plain decimal");
    if (!digits || !target)
        return digits ? n : 0;
    char *number = prefix_of(s, n);
    if (how->size == sizeof(float))
        *(float *)target = strtof(number, 0);
    else if (how->size == sizeof(double))
        *(double *)target = strtod(number, 0);
    else
        *(long double *)target = strtold(number, 0);
    __qprover_release(number);
    return n;
}

// Whether the text between the brackets of `%[...]` admits the character.
static int is_in_set(unsigned char c, const unsigned char *set, const unsigned char *end)
{
    int negated = *set == '^';
    set += negated;
    for (const unsigned char *at = set; at < end; at++) {
        int is_range = *at == '-' && at > set && at + 1 < end && at[-1] <= at[1];
        if (is_range ? at[-1] <= c && c <= at[1] : *at == c)
            return !negated;
    }
    return negated;
}

static size_t read_text(const char *s, const struct conversion *how, char *target, const char *end)
{
    size_t n = 0;
    for (; n < how->width && s[n]; n++) {
        if (how->kind == 's' ? is_space(s[n]) : how->kind == '[' && !is_in_set(s[n], (void *)how->set, (void *)end))
            break;
        if (target)
            target[n] = s[n];
    }
    if (target && n && how->kind != 'c')
        target[n] = 0;
    return n;
}

static int scan(const char *text, const char *format, va_list arguments)
{
    const char *s = text;
    int stored = 0;
    __qprover_string(text, -1);
    for (; *format; format++) {
        if (is_space(*format)) {
            s = skip_spaces(s);
            continue;
        }
        if (*format != '%' || format[1] == '%') {
            if (*format == '%')
                s = skip_spaces(s), format++;
            if (*s != *format)
                return *s || stored ? stored : EOF;
            s++;
            continue;
        }
        struct conversion how;
        format = read_conversion(format + 1, &how);
        void *target = how.is_dropped ? 0 : __builtin_va_arg(arguments, void *);
        if (!how.is_dropped)
            __qprover_writable(target, 1);
        if (how.kind == 'n') {
            if (target)
                store_integer(target, how.size, s - text);
            continue;
        }
        if (how.kind != 'c' && how.kind != '[')
            s = skip_spaces(s);
        if (!*s)
            return stored ? stored : EOF;
        size_t taken = is_text(how.kind) ? read_text(s, &how, target, format)
                     : is_real(how.kind) ? read_real(s, &how, target)
                                         : read_integer(s, &how, target);
        if (!taken)
            break;
        s += taken;
        stored += !how.is_dropped;
    }
    return stored;
}

int vsscanf(const char *text, const char *format, va_list arguments) { return scan(text, format, arguments); }

int sscanf(const char *text, const char *format, ...)
{
    va_list arguments;
    __builtin_va_start(arguments, format);
    int stored = scan(text, format, arguments);
    __builtin_va_end(arguments);
    return stored;
}

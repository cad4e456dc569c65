// Reading formatted text: integers, characters and strings.

typedef unsigned long size_t;
typedef __builtin_va_list va_list;
void free(void *);
char *strndup(const char *, size_t);
long strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
void __qprover_give_up(const char *);

enum { EOF = -1 };

struct conversion {
    // Null if the value is read and dropped.
    void *target;
    size_t width, size;
};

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

static void store(const struct conversion *to, unsigned long value)
{
    if (!to->target)
        return;
    switch (to->size) {
    case 1: *(char *)to->target = value; break;
    case 2: *(short *)to->target = value; break;
    case 4: *(int *)to->target = value; break;
    default: *(long *)to->target = value;
    }
}

// Each reader returns the number of characters that it took, which is 0 if the text does not match.
static size_t read_integer(const char *s, const struct conversion *to, char kind)
{
    size_t n = *s == '-' || *s == '+';
    unsigned base = (kind | 32) == 'x' ? 16 : kind == 'o' || (kind == 'i' && s[n] == '0') ? 8 : 10;
    char prefix = n + 1 < to->width && s[n] == '0' ? s[n + 1] | 32 : 0;
    if (prefix == 'x' && (kind == 'i' || base == 16))
        n += 2, base = 16;
    size_t first = n;
    while (n < to->width && is_digit(s[n], base))
        n++;
    // Versions of glibc differ on these.
    if ((prefix == 'x' && n == first) || (prefix == 'b' && kind == 'i'))
        __qprover_give_up("`sscanf` of `0b`, or of `0x` with no digit");
    if (n == first)
        return 0;
    char *number = strndup(s, n);
    store(to, kind == 'd' || kind == 'i' ? strtol(number, 0, base) : strtoul(number, 0, base));
    free(number);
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

static size_t read_text(const char *s, const struct conversion *to, char kind, const char *set, const char *end)
{
    size_t n = 0, most = kind == 'c' && to->width == -1ul ? 1 : to->width;
    char *target = to->target;
    for (; n < most && s[n]; n++) {
        if (kind == 's' ? is_space(s[n]) : kind == '[' && !is_in_set(s[n], (void *)set, (void *)end))
            break;
        if (target)
            target[n] = s[n];
    }
    if (target && n && kind != 'c')
        target[n] = 0;
    return n;
}

// Reads what comes between the `%` and the letter, and returns where the letter is.
static const char *read_modifiers(const char *format, struct conversion *to)
{
    for (to->width = 0; is_digit(*format, 10); format++)
        to->width = to->width * 10 + (*format - 48);
    to->width -= !to->width;
    for (to->size = 4; *format == 'h' && to->size > 1; format++)
        to->size /= 2;
    for (; *format == 'l' || *format == 'j' || *format == 'z' || *format == 't'; format++)
        to->size = 8;
    return format;
}

static const char *closing_bracket(const char *set)
{
    set += *set == '^';
    for (set += *set == ']'; *set != ']'; set++)
        if (!*set)
            __qprover_give_up("`%[` with no `]` in `sscanf`");
    return set;
}

static int scan(const char *text, const char *format, va_list arguments)
{
    const char *s = text;
    int stored = 0;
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
        struct conversion to;
        int dropped = format[1] == '*';
        format = read_modifiers(format + 1 + dropped, &to);
        char kind = *format;
        int is_text = kind == 'c' || kind == 's' || kind == '[';
        int is_integer = kind == 'd' || kind == 'i' || kind == 'u' || kind == 'o' || (kind | 32) == 'x';
        if (is_text ? to.size != 4 : !is_integer && kind != 'n')
            __qprover_give_up("this conversion of `sscanf`");
        to.target = dropped ? 0 : __builtin_va_arg(arguments, void *);
        if (kind == 'n') {
            store(&to, s - text);
            continue;
        }
        const char *set = format + 1;
        if (kind == '[')
            format = closing_bracket(set);
        else if (kind != 'c')
            s = skip_spaces(s);
        if (!*s)
            return stored ? stored : EOF;
        size_t taken = is_text ? read_text(s, &to, kind, set, format) : read_integer(s, &to, kind);
        if (!taken)
            break;
        s += taken;
        stored += !dropped;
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

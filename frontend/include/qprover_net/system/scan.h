/* ---- `fscanf` ----
 *
 * The stream gives the characters of one conversion, looking one ahead as glibc does, and `sscanf` converts them. */

enum { qprover__LONGEST_FIELD = 4096, qprover__LONGEST_CONVERSION = 128 };

struct qprover__conversion {
    /* From the `%` to the end, and then "%n". */
    char text[qprover__LONGEST_CONVERSION + sizeof "%n"];
    /* For `%[...]`, one that matches a character of the set and stores nothing, and then "%n". */
    char test[qprover__LONGEST_CONVERSION + sizeof "%*1%n"];
    size_t width;
    char kind;
    bool is_dropped;
};

static bool qprover__is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static bool qprover__is_digit(int c) { return c >= '0' && c <= '9'; }

/* Returns the next byte. */
static int qprover__skip_spaces(struct qprover__stdio *it)
{
    int byte;
    while (qprover__is_space(byte = qprover__peek_byte(it)))
        qprover__skip_byte(it);
    return byte;
}

/* `format` is at a `%`. Returns what follows the conversion. */
static const char *qprover__read_conversion(const char *format, struct qprover__conversion *how)
{
    const char *end = format + 1;
    memset(how, 0, sizeof *how);
    for (end += how->is_dropped = *end == '*'; qprover__is_digit(*end); end++)
        how->width = how->width * 10 + (size_t)(*end - '0');
    while (*end == 'h' || *end == 'l' || *end == 'z' || *end == 'j' || *end == 't')
        end++;
    const char *set = end;
    char kind = how->kind = *end++;
    if (kind == '[') {
        end += *end == '^';
        for (end += *end == ']'; *end && *end != ']';)
            end++;
        kind = *end++ ? 's' : 0;
    }
    bool is_known = kind == 'd' || kind == 'u' || (kind | 32) == 'x' || kind == 's' || kind == 'c';
    if (!is_known || end - format > qprover__LONGEST_CONVERSION)
        qprover__unmodelled("this conversion of `fscanf`");
    memcpy(how->text, format, (size_t)(end - format));
    memcpy(how->text + (end - format), "%n", 2);
    memcpy(how->test, "%*1", 3);
    memcpy(how->test + 3, set, (size_t)(end - set));
    memcpy(how->test + 3 + (end - set), "%n", 2);
    how->width = how->width ? how->width : kind == 'c' ? 1 : SIZE_MAX;
    return end;
}

/* Whether the byte goes on a field, of which `length` bytes have been read. */
static bool qprover__continues(const struct qprover__conversion *how, const char *field, size_t length, int byte)
{
    char alone[] = {(char)byte, 0};
    int matched = 0;
    if (!byte)
        qprover__unmodelled("a zero byte in `fscanf`");
    if (how->kind == 'c' || how->kind == 's')
        return how->kind == 'c' || !qprover__is_space(byte);
    if (how->kind == '[')
        return sscanf(alone, how->test, &matched), matched;
    bool is_hex = (how->kind | 32) == 'x', is_signed = length && (*field == '+' || *field == '-');
    if (is_hex && (byte | 32) == 'x')
        return length == 1u + is_signed && field[is_signed] == '0';
    return qprover__is_digit(byte) || (is_hex && (byte | 32) >= 'a' && (byte | 32) <= 'f')
           || (!length && (byte == '+' || byte == '-'));
}

/* Returns whether it matches. */
static bool qprover__scan_field(struct qprover__stdio *it, const struct qprover__conversion *how, void *target)
{
    char *field = qprover__new_bytes(qprover__LONGEST_FIELD + 1);
    size_t length = 0;
    int taken = 0;
    for (int byte; length < how->width && (byte = qprover__peek_byte(it)) != EOF;) {
        if (!qprover__continues(how, field, length, byte))
            break;
        if (length == qprover__LONGEST_FIELD)
            qprover__unmodelled("a field of more than 4096 bytes in `fscanf`");
        field[length++] = (char)byte;
        qprover__skip_byte(it);
    }
    if (how->is_dropped)
        sscanf(field, how->text, &taken);
    else
        sscanf(field, how->text, target, &taken);
    free(field);
    return taken;
}

qprover__entry(int, vfscanf, (struct qprover__stdio *it, const char *format, va_list arguments))
{
    int stored = 0;
    while (*format) {
        if (qprover__is_space(*format)) {
            qprover__skip_spaces(it);
            format++;
            continue;
        }
        if (*format != '%' || format[1] == '%') {
            int byte = *format == '%' ? (format++, qprover__skip_spaces(it)) : qprover__peek_byte(it);
            if (byte != (unsigned char)*format++)
                return byte == EOF && !stored ? EOF : stored;
            qprover__skip_byte(it);
            continue;
        }
        struct qprover__conversion how;
        format = qprover__read_conversion(format, &how);
        if ((how.kind == 'c' || how.kind == '[' ? qprover__peek_byte(it) : qprover__skip_spaces(it)) == EOF)
            return stored ? stored : EOF;
        if (!qprover__scan_field(it, &how, how.is_dropped ? NULL : va_arg(arguments, void *)))
            break;
        stored += !how.is_dropped;
    }
    return stored;
}

qprover__entry(int, vscanf, (const char *format, va_list arguments))
{
    return qprover__libc_vfscanf((struct qprover__stdio *)stdin, format, arguments);
}

qprover__entry(int, fscanf, (struct qprover__stdio *it, const char *format, ...))
{
    va_list rest;
    va_start(rest, format);
    int result = qprover__libc_vfscanf(it, format, rest);
    va_end(rest);
    return result;
}

qprover__entry(int, scanf, (const char *format, ...))
{
    va_list rest;
    va_start(rest, format);
    int result = qprover__libc_vscanf(format, rest);
    va_end(rest);
    return result;
}

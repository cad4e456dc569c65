// Reading numbers from text.

// How to read: with a signed result, with the prefix 0b of C23, and for a `long long`.
enum { SIGNED = 1, BINARY = 2, WIDE = 4 };

// 36 for what is a digit in no base.
static unsigned digit_value(unsigned char c)
{
    unsigned decimal = c - 48u, letter = (c | 32) - 97u;
    return decimal < 10 ? decimal : letter < 26 ? letter + 10 : 36;
}

static int has_prefix(const char *s, char letter, unsigned base)
{
    return s[0] == '0' && (s[1] | 32) == letter && digit_value(s[2]) < base;
}

static unsigned long long read_integer(const char *text, char **end, unsigned base, int how)
{
    if (base == 1 || base > 36) {
        errno = EINVAL;
        return 0;
    }
    const char *s = text;
    while ((*s == ' ') | (*s - 9u < 5))
        s++;
    int negative = *s == '-';
    if (negative | (*s == '+'))
        s++;
    if ((base == 0 || base == 16) && has_prefix(s, 'x', 16)) {
        s += 2;
        base = 16;
    } else if ((how & BINARY) && (base == 0 || base == 2) && has_prefix(s, 'b', 2)) {
        s += 2;
        base = 2;
    } else if (base == 0) {
        base = *s == '0' ? 8 : 10;
    }

    unsigned long long most = how & WIDE ? -1ull : -1ul, limit = how & SIGNED ? (most >> 1) + negative : most, value = 0;
    int count = 0, overflow = 0;
    for (unsigned digit; (digit = digit_value(s[count])) < base; count++) {
        // Twelve digits fit 63 bits in any base, and five fit 31, which spares short numbers the test.
        if (count >= (most >> 32 ? 12 : 5))
            overflow |= value > (limit - digit) / base;
        value = value * base + digit;
    }
    if (end)
        *end = (char *)(count ? s + count : text);
    if (overflow) {
        errno = ERANGE;
        return limit;
    }
    return negative ? -value : value;
}

static unsigned long long read_float_bits(const char *s, char **end)
{
    if (end) {
        size_t length = 0, used = __qprover_unmodelled("reading a floating-point number");
        while (s[length])
            length++;
        *end = (char *)s + (used < length ? used : length);
    }
    long long out_of_range = __qprover_unmodelled("reading a floating-point number");
    int before = errno;
    errno = out_of_range ? ERANGE : before;
    return __qprover_unmodelled("reading a floating-point number");
}

// A number of few digits is a product or a quotient of two exact values, so one operation rounds it rightly.
struct decimal {
    long long digits, factor, divisor;
    int is_negative;
};

// Returns whether the text is a decimal whose parts are below the limit.
static int read_decimal(const char *s, char **end, long long limit, struct decimal *number)
{
    while ((*s == ' ') | (*s - 9u < 5))
        s++;
    *number = (struct decimal){0, 1, 1, *s == '-'};
    int count = 0, has_point = 0, exponent = 0;
    for (s += (*s == '-') | (*s == '+'); digit_value(*s) < 10 || (*s == '.' && !has_point); s++) {
        if (*s == '.') {
            has_point = 1;
            continue;
        }
        number->digits = number->digits * 10 + digit_value(*s);
        if (number->digits >= limit || ++count > 30)
            return 0;
        exponent -= has_point;
    }
    if (!count || (*s | 32) == 'x')
        return 0;
    if ((*s | 32) == 'e' && digit_value(s[1 + ((s[1] == '-') | (s[1] == '+'))]) < 10) {
        int sign = *++s == '-' ? -1 : 1, power = 0;
        for (s += (*s == '-') | (*s == '+'); digit_value(*s) < 10 && power < 100; s++)
            power = power * 10 + digit_value(*s);
        exponent += sign * power;
    }
    for (; exponent > 0 && number->factor < limit; exponent--)
        number->factor *= 10;
    for (; exponent < 0 && number->divisor < limit; exponent++)
        number->divisor *= 10;
    if (!exponent && end)
        *end = (char *)s;
    return !exponent;
}

static float read_float(const char *s, char **end)
{
    struct decimal it;
    if (read_decimal(s, end, 1l << 24, &it))
        return (it.is_negative ? -1.0f : 1.0f) * it.digits * it.factor / it.divisor;
    return (union { uint32_t bits; float value; }){read_float_bits(s, end)}.value;
}

static double read_double(const char *s, char **end)
{
    struct decimal it;
    if (sizeof(double) == sizeof(float))
        return read_float(s, end);
    if (read_decimal(s, end, 1ll << 53, &it))
        return (it.is_negative ? -1.0 : 1.0) * it.digits * it.factor / it.divisor;
    return (union { unsigned long long bits; double value; }){read_float_bits(s, end)}.value;
}

int atoi(const char *s) { return read_integer(s, 0, 10, SIGNED); }
long atol(const char *s) { return read_integer(s, 0, 10, SIGNED); }
long long atoll(const char *s) { return read_integer(s, 0, 10, SIGNED | WIDE); }

long strtol(const char *s, char **end, int base) { return read_integer(s, end, base, SIGNED); }
long long strtoll(const char *s, char **end, int base) { return read_integer(s, end, base, SIGNED | WIDE); }
long long strtoimax(const char *s, char **end, int base) { return read_integer(s, end, base, SIGNED | WIDE); }
unsigned long strtoul(const char *s, char **end, int base) { return read_integer(s, end, base, 0); }
unsigned long long strtoull(const char *s, char **end, int base) { return read_integer(s, end, base, WIDE); }
unsigned long long strtoumax(const char *s, char **end, int base) { return read_integer(s, end, base, WIDE); }

// The names that glibc's headers use since 2.38.
long __isoc23_strtol(const char *s, char **end, int b) { return read_integer(s, end, b, SIGNED | BINARY); }
long __isoc23_strtoll(const char *s, char **end, int b) { return read_integer(s, end, b, SIGNED | BINARY); }
long long __isoc23_strtoimax(const char *s, char **end, int b) { return read_integer(s, end, b, SIGNED | BINARY | WIDE); }
unsigned long __isoc23_strtoul(const char *s, char **end, int b) { return read_integer(s, end, b, BINARY); }
unsigned long __isoc23_strtoull(const char *s, char **end, int b) { return read_integer(s, end, b, BINARY); }
unsigned long long __isoc23_strtoumax(const char *s, char **end, int b) { return read_integer(s, end, b, BINARY | WIDE); }

double atof(const char *s) { return read_double(s, 0); }
double strtod(const char *s, char **end) { return read_double(s, end); }
float strtof(const char *s, char **end) { return read_float(s, end); }

long double strtold(const char *s, char **end)
{
    struct decimal it;
    if (sizeof(long double) == sizeof(double))
        return read_double(s, end);
    if (read_decimal(s, end, 1ll << 53, &it))
        return (it.is_negative ? -1.0L : 1.0L) * it.digits * it.factor / it.divisor;
    return (union { unsigned long long bits[2]; long double value; }){{read_float_bits(s, end), read_float_bits(s, 0)}}.value;
}

// Reading numbers from text.

int *__errno_location(void);
long __qprover_unmodelled(const char *);

enum { EINVAL = 22, ERANGE = 34 };
// How to read: with a signed result, and with the prefix 0b of C23.
enum { SIGNED = 1, BINARY = 2 };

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

static unsigned long read_integer(const char *text, char **end, unsigned base, int how)
{
    if (base == 1 || base > 36) {
        *__errno_location() = EINVAL;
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

    unsigned long limit = how & SIGNED ? (-1ul >> 1) + negative : -1ul, value = 0;
    int count = 0, overflow = 0;
    for (unsigned digit; (digit = digit_value(s[count])) < base; count++) {
        // Twelve digits fit in any base, which spares short numbers the test.
        if (count >= 12)
            overflow |= value > (limit - digit) / base;
        value = value * base + digit;
    }
    if (end)
        *end = (char *)(count ? s + count : text);
    if (overflow) {
        *__errno_location() = ERANGE;
        return limit;
    }
    return negative ? -value : value;
}

static unsigned long read_float_bits(const char *s, char **end)
{
    if (end) {
        unsigned long length = 0, used = __qprover_unmodelled("reading a floating-point number");
        while (s[length])
            length++;
        *end = (char *)s + (used < length ? used : length);
    }
    long out_of_range = __qprover_unmodelled("reading a floating-point number");
    int before = *__errno_location();
    *__errno_location() = out_of_range ? ERANGE : before;
    return __qprover_unmodelled("reading a floating-point number");
}

// A plain decimal of at most 15 digits is a quotient of two exact doubles, so one division rounds it rightly.
static double read_double(const char *s, char **end)
{
    const char *at = s + ((*s == '-') | (*s == '+'));
    long value = 0, unit = 1;
    int digits = 0, has_point = 0;
    for (; digits <= 15 && (digit_value(*at) < 10 || (*at == '.' && !has_point)); at++) {
        if (*at == '.') {
            has_point = 1;
        } else {
            value = value * 10 + digit_value(*at);
            unit *= has_point ? 10 : 1;
            digits++;
        }
    }
    if (digits && digits <= 15 && (*at | 32) != 'e' && (*at | 32) != 'x') {
        if (end)
            *end = (char *)at;
        return *s == '-' ? -((double)value / unit) : (double)value / unit;
    }
    union { unsigned long bits; double value; } number = {read_float_bits(s, end)};
    return number.value;
}

int atoi(const char *s) { return read_integer(s, 0, 10, SIGNED); }
long atol(const char *s) { return read_integer(s, 0, 10, SIGNED); }
long long atoll(const char *s) { return read_integer(s, 0, 10, SIGNED); }

long strtol(const char *s, char **end, int base) { return read_integer(s, end, base, SIGNED); }
long long strtoll(const char *s, char **end, int base) { return read_integer(s, end, base, SIGNED); }
long strtoimax(const char *s, char **end, int base) { return read_integer(s, end, base, SIGNED); }
unsigned long strtoul(const char *s, char **end, int base) { return read_integer(s, end, base, 0); }
unsigned long long strtoull(const char *s, char **end, int base) { return read_integer(s, end, base, 0); }
unsigned long strtoumax(const char *s, char **end, int base) { return read_integer(s, end, base, 0); }

// The names that glibc's headers use since 2.38.
long __isoc23_strtol(const char *s, char **end, int b) { return read_integer(s, end, b, SIGNED | BINARY); }
long __isoc23_strtoll(const char *s, char **end, int b) { return read_integer(s, end, b, SIGNED | BINARY); }
long __isoc23_strtoimax(const char *s, char **end, int b) { return read_integer(s, end, b, SIGNED | BINARY); }
unsigned long __isoc23_strtoul(const char *s, char **end, int b) { return read_integer(s, end, b, BINARY); }
unsigned long __isoc23_strtoull(const char *s, char **end, int b) { return read_integer(s, end, b, BINARY); }
unsigned long __isoc23_strtoumax(const char *s, char **end, int b) { return read_integer(s, end, b, BINARY); }

double atof(const char *s) { return read_double(s, 0); }
double strtod(const char *s, char **end) { return read_double(s, end); }

// Rounding to a double first could give the wrong float.
float strtof(const char *s, char **end)
{
    union { unsigned bits; float value; } number = {read_float_bits(s, end)};
    return number.value;
}

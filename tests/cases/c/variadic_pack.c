/* va_arg at three types, steered by a format string; small arguments arrive promoted to int. */
#include <stdarg.h>

long total;

static long add_up(const char *format, ...)
{
    va_list args;
    long sum = 0;
    va_start(args, format);
    for (; *format; format++) {
        if (*format == 'i')
            sum += va_arg(args, int);
        else if (*format == 'l')
            sum += va_arg(args, long) >> 32;
        else
            sum += *va_arg(args, const int *);
    }
    va_end(args);
    return sum;
}

int main(void)
{
    signed char delta = coin(0.3) ? -2 : 1;
    int stored = uniform(3);
    if (coin(0.6))
        total = add_up("ilp", delta, 3L << 32, &stored);
    else
        total = add_up("pii", &stored, delta, (unsigned char)258);
    return 0;
}

// RUN: --prop 'Pmax total == 3'
// VALUE: 23/150
// WHY: exact: compiled by gcc and run down every choice

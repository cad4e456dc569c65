/* A variadic logger of the program's own hands its arguments to vfprintf; its other effects still count. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum level { INFO, WARNING, FATAL };
int warnings;

static void __attribute__((format(printf, 2, 3))) report(enum level level, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    if (level == FATAL || (level == WARNING && ++warnings == 2))
        exit(level);
}
#define info(format, ...) report(INFO, "%s: " format "\n", __func__, ##__VA_ARGS__)

int main(void)
{
    info("starting");
    for (int seq = 0; seq < 3; seq++) {
        if (coin(0.3))
            report(coin(0.1) ? FATAL : WARNING, "lost %d after %.1f s\n", seq, 1.5);
        else
            info("reply %d from %s", seq, "gateway");
    }
    return 0;
}

// RUN: --prop 'Pmax exit_status == WARNING'
// VALUE: 2187/12500
// WHY: exact: compiled by gcc and run down every choice

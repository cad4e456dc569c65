// The calls that print a message and exit. Printing changes nothing.

void exit(int);
void __qprover_give_up(const char *);

void err(int status, const char *format, ...) { exit(status); }
void errx(int status, const char *format, ...) { exit(status); }
void verr(int status, const char *format, __builtin_va_list arguments) { exit(status); }
void verrx(int status, const char *format, __builtin_va_list arguments) { exit(status); }

void error(int status, int number, const char *format, ...)
{
    if (status)
        exit(status);
}

void error_at_line(int status, int number, const char *file, unsigned line, const char *format, ...)
{
    if (status)
        exit(status);
}

int atexit(void (*handler)(void))
{
    __qprover_give_up("`atexit`");
    return 0;
}

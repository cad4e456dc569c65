// The calls that print a message and exit. Printing changes nothing.

void exit(int);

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

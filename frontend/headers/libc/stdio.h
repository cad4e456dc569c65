/* What prints and formats. Files need the C library's own header. */
#ifndef _STDIO_H
#define _STDIO_H
#define __need_size_t
#define __need_NULL
#include <stddef.h>

#define EOF (-1)

typedef struct __file FILE;
extern FILE *stdin, *stdout, *stderr;

int printf(const char *, ...);
int fprintf(FILE *, const char *, ...);
int sprintf(char *, const char *, ...);
int snprintf(char *, size_t, const char *, ...);
int sscanf(const char *, const char *, ...);
int vprintf(const char *, __builtin_va_list);
int vfprintf(FILE *, const char *, __builtin_va_list);
int vsprintf(char *, const char *, __builtin_va_list);
int vsnprintf(char *, size_t, const char *, __builtin_va_list);
int vsscanf(const char *, const char *, __builtin_va_list);
int puts(const char *);
int fputs(const char *, FILE *);
int putchar(int);
int putc(int, FILE *);
int fputc(int, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);
int fflush(FILE *);
void perror(const char *);
#endif

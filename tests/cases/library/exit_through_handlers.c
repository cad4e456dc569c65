/* Each way to print and exit runs the handlers, latest foremost. A handler goes on to the next way. */
#include <assert.h>
#include <err.h>
#include <error.h>
#include <stdarg.h>
#include <stdlib.h>

static int calls;

static void pass_on(void (*leave)(int, const char *, va_list), int status, ...)
{
    va_list arguments;
    va_start(arguments, status);
    leave(status, "bye", arguments);
    abort();
}

static void fifth(void) { assert(++calls == 5), pass_on(verrx, 0); }
static void fourth(void) { assert(++calls == 4), pass_on(verr, 5); }
static void third(void) { assert(++calls == 3), errx(4, "bye"), abort(); }
static void second(void) { assert(++calls == 2), err(3, "bye"), abort(); }
static void first(void) { assert(++calls == 1), error_at_line(2, 0, "file", 1, "bye"), abort(); }

int main(void)
{
    atexit(fifth), atexit(fourth), atexit(third), atexit(second), atexit(first);
    error(0, 0, "goes on");
    error_at_line(0, 0, "file", 1, "goes on");
    assert(calls == 0);
    error(1, 0, "bye");
    abort();
}

// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1
// WHY: the last handler exits with 0, as it does with the system's library
// NATIVE

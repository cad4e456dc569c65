/* qprover witness, format 1. To replay it:
 *
 *     qprover --print-header > qprover.h
 *     cc -g -DQPROVER_REPLAY -I. -include qprover.h PROGRAM.c THIS_FILE.c && ./a.out
 *
 * A program may need other flags. qprover printed the right ones when it wrote this file.
 */
enum role { qprover_draw, qprover_argument, qprover_errno, qprover_result, qprover_object, qprover_end };

static const struct step {
    enum role role;
    const char *name; /* at the end, what the run rests on that a replay cannot set */
    const char *text, *file;
    int line;
    long site; /* grows along a line */
    double argument; /* of the call, or which argument is written through */
    unsigned long long value; /* for memory, how many of its bytes follow; the rest are 0 */
    unsigned long size;
    const char *bytes;
} qprover_steps[] = {
    {qprover_argument, "qprover_file_read", "what qprover_file_read() writes through argument 2", "qprover_net.h", 537, 47177, 1.0, 1u, 1, "x"},
    {qprover_errno, "qprover_file_read", "errno after qprover_file_read()", "qprover_net.h", 537, 47177, 0.0, 0u, 0, ""},
    {qprover_result, "qprover_file_read", "qprover_file_read()", "qprover_net.h", 537, 47177, 0.0, 1u, 0, ""},
    {qprover_draw, "coin", "coin(0.1)", "qprover_net.h", 424, 43496, 0.1, 0u, 0, ""},
    {qprover_draw, "coin", "coin(0.1)", "qprover_net.h", 394, 42549, 0.1, 0u, 0, ""},
    {qprover_draw, "coin", "coin(0.2)", "qprover_net.h", 396, 42590, 0.2, 1u, 0, ""},
    {qprover_end, "", "P<=0 exit_status == 7: one of the runs that reach the target, with probability 0.162", "main.c", 15, 0, 0, 0, 0, 0},
};

/* The steps are taken in order. No header is included, so that the stubs clash with no prototype. */
extern int dprintf(int, const char *, ...);
extern int vdprintf(int, const char *, __builtin_va_list);
extern int *__errno_location(void);
extern int fflush(void *);
extern void *stdout;

__attribute__((weak)) int qprover_site;
static const struct step *qprover_next = qprover_steps;
static int qprover_finished;

static const char *qprover_base_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/')
            name = path + 1;
    return name;
}

static int qprover_same(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

/* A departure that no choice shows cannot be noticed, so its likely cause is named in any case. */
static void qprover_warn_of_unset(void)
{
    const char *unset = qprover_steps[sizeof qprover_steps / sizeof *qprover_steps - 1].name;
    if (*unset)
        dprintf(2, "qprover: the run also rests on %s, which a replay cannot set\n", unset);
}

/* Aborts, so that a debugger stops in the call that departs. */
static void qprover_depart(const char *deed, const char *name, const char *file, int line)
{
    const struct step *step = qprover_next;
    fflush(0);
    dprintf(2, "qprover: the run departs from the witness at step %ld: it %s%s", step - qprover_steps + 1, deed, name);
    if (file)
        dprintf(2, " at %s:%d", file, line);
    dprintf(2, ", but the witness has %s at %s:%d\n", step->text, step->file, step->line);
    qprover_warn_of_unset();
    __builtin_abort();
}

/* A breakpoint here stops at the program's exit, or at its first choice after the property is decided. */
__attribute__((noinline)) void qprover_witness_ends(void)
{
    qprover_finished = 1;
    fflush(0);
    dprintf(2, "qprover: the run has followed the witness to its end\n");
    qprover_warn_of_unset();
}

__attribute__((destructor)) static void qprover_finish(void)
{
    if (qprover_next->role != qprover_end)
        qprover_depart("ends", "", 0, 0);
    if (!qprover_finished)
        qprover_witness_ends();
}

static const struct step *qprover_peek(const char *name, const char *file, int line)
{
    const struct step *step = qprover_next;
    if (step->role == qprover_end) {
        qprover_witness_ends();
        __builtin__exit(0);
    }
    if (!qprover_same(step->name, name) ||
        (file && (line != step->line || !qprover_same(qprover_base_name(file), qprover_base_name(step->file)))))
        qprover_depart("calls ", name, file, line);
    return step;
}

/* Whether two like calls on one line, whose outcomes differ, have come in the other order than the witness has. */
static int qprover_swapped(const struct step *step, const struct step *last, int last_site)
{
    return last->line == step->line && qprover_same(last->file, step->file) && qprover_same(last->text, step->text) &&
           last->value != step->value && (step->site - last->site) * (qprover_site - last_site) < 0;
}

/* What qprover.h calls. `file` is null where the call site is not known. */
unsigned long long qprover_replay(const char *name, double argument, const char *file, int line)
{
    static const struct step *last;
    static int last_site;
    const struct step *step = qprover_peek(name, file, line);
    if (file) {
        /* qprover's arithmetic on probabilities is exact, and the program's is not. */
        if (argument < step->argument * (1 - 1e-6) - 1e-15 || argument > step->argument * (1 + 1e-6) + 1e-15)
            qprover_depart("gives another argument to ", name, file, line);
        if (last && qprover_swapped(step, last, last_site))
            qprover_depart("goes from right to left through the calls of ", name, file, line);
        last = step, last_site = qprover_site;
    }
    return qprover_next++->value;
}

/* A stream that the program opens is stdout, since the C library's output functions are not stubbed. */
static int qprover_opens_stream(const char *name)
{
    static const char *const names[] = {"fopen", "fopen64", "fdopen", "freopen", "popen", "tmpfile", 0};
    for (const char *const *other = names; *other; other++)
        if (qprover_same(name, *other))
            return 1;
    return 0;
}

static void *qprover_fill(void *memory, const struct step *step)
{
    for (unsigned long i = 0; memory && memory != stdout && i < step->size; i++)
        ((char *)memory)[i] = i < step->value ? step->bytes[i] : 0;
    return memory;
}

/* Returned in both of the registers that a caller may read. */
struct result {
    unsigned long long integer;
    double real;
};

/* A call of a function with no body is the steps for its arguments, for errno, and for its result if that is used. */
__attribute__((unused)) static struct result qprover_stub(const char *name, void **arguments)
{
    union { unsigned long long bits; double real; } result = {0};
    const struct step *step = qprover_peek(name, 0, 0);
    for (; step->role == qprover_argument; step++)
        if (step->argument < 8)
            qprover_fill(arguments[(int)step->argument], step);
    if (step->role == qprover_errno)
        *__errno_location() = (int)step++->value;
    if (step->role == qprover_result || (step->role == qprover_draw && step == qprover_next))
        result.bits = step++->value;
    if (step->role == qprover_object) {
        void *object = qprover_opens_stream(name) ? stdout : __builtin_malloc(step->size);
        result.bits = (unsigned long long)qprover_fill(object, step++);
    }
    qprover_next = step;
    return (struct result){result.bits, result.real};
}

/* The system's log lies behind a socket, so stderr takes its place. */
__attribute__((weak)) void openlog(const char *name, int options, int facility) { (void)name, (void)options, (void)facility; }

__attribute__((weak)) void vsyslog(int priority, const char *format, __builtin_va_list arguments)
{
    (void)priority;
    vdprintf(2, format, arguments);
    dprintf(2, "\n");
}

__attribute__((weak)) void syslog(int priority, const char *format, ...)
{
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    vsyslog(priority, format, arguments);
    __builtin_va_end(arguments);
}

/* For a program that declares these itself, and so is compiled without the header. */
#ifndef QPROVER_H
__attribute__((weak)) void reward(double amount) { (void)amount; }
__attribute__((weak)) void named_reward(const char *name, double amount) { (void)name, (void)amount; }
__attribute__((weak)) void reach_error(void) { __builtin_abort(); }

__attribute__((weak)) void __VERIFIER_assume(int condition)
{
    if (!condition)
        __builtin_exit(0);
}
#endif

#define QPROVER_STUB(number, name, symbol)                                                                       \
    struct result qprover_stub_##number(void *, void *, void *, void *, void *, void *, void *, void *)         \
        __asm__(symbol);                                                                                         \
    struct result qprover_stub_##number(void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h) \
    {                                                                                                            \
        void *arguments[] = {a, b, c, d, e, f, g, h};                                                            \
        return qprover_stub(name, arguments);                                                                    \
    }

#define QPROVER_VARIABLE(number, symbol, size, bytes) \
    __attribute__((aligned(16))) char qprover_variable_##number[size + 1] __asm__(symbol) = bytes;

/* The entry function runs after the program's constructors, in place of a `main` that the program may have. */
#define QPROVER_ENTRY(symbol, has_status, ...)                                                 \
    extern int qprover_entry(long, ...) __asm__(symbol);                                       \
    __attribute__((weak)) int main(void) { return 0; }                                         \
    __attribute__((constructor)) static void qprover_start(int argc, char **argv, char **envp) \
    {                                                                                          \
        int status = qprover_entry(__VA_ARGS__);                                               \
        __builtin_exit(has_status ? status : 0);                                               \
    }

QPROVER_STUB(0, "qprover_file_read", "qprover_file_read")
QPROVER_STUB(1, "coin", "coin")

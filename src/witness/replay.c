/* The steps are taken in order. No header is included, so that the stubs clash with no prototype. */
extern int dprintf(int, const char *, ...);
extern int vdprintf(int, const char *, __builtin_va_list);
extern int *__errno_location(void);
struct _IO_FILE;
extern int fflush(struct _IO_FILE *);
extern struct _IO_FILE *stdout;
extern char *const qprover_variables[];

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

/* What is written to a stream that the program opens goes to stdout, since the output functions are the real ones. */
static long qprover_forward(void *cookie, const char *text, unsigned long size)
{
    extern unsigned long fwrite(const void *, unsigned long, unsigned long, struct _IO_FILE *);
    return (void)cookie, (long)fwrite(text, 1, size, stdout);
}

struct _IO_FILE *__qprover_new_stream(void)
{
    struct functions { void *read; long (*write)(void *, const char *, unsigned long); void *seek, *close; };
    extern struct _IO_FILE *fopencookie(void *, const char *, struct functions);
    extern void setbuf(struct _IO_FILE *, char *);
    struct _IO_FILE *file = fopencookie(0, "w", (struct functions){0, qprover_forward, 0, 0});
    setbuf(file, 0);
    return file;
}

/* The functions with no model that open a stream. */
static int qprover_opens_stream(const char *name) { return qprover_same(name, "freopen64") || qprover_same(name, "tmpfile64"); }

static void *qprover_fill(void *memory, const struct step *step)
{
    for (unsigned long i = 0; memory && memory != (void *)stdout && i < step->size; i++)
        ((char *)memory)[i] = i < step->value ? step->bytes[i] : 0;
    return memory;
}

/* Returned in both of the registers that a caller may read. */
struct result {
    unsigned long long integer;
    double real;
};

/* A call of a function with no body is the steps for its arguments, for errno, for its result if that is used,
 * and for the variables that nothing defines. */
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
    if (qprover_same(name, "drand48"))
        result.real = result.bits * 0x1p-48;
    if (step->role == qprover_object) {
        void *object = qprover_opens_stream(name) ? (void *)stdout : __builtin_malloc(step->size);
        result.bits = (unsigned long long)qprover_fill(object, step++);
    }
    if (step->role == qprover_alias)
        result.bits = (unsigned long long)arguments[(int)step++->argument % 8];
    for (; step->role == qprover_variable; step++)
        qprover_fill(qprover_variables[(int)step->argument], step);
    qprover_next = step;
    return (struct result){result.bits, result.real};
}

__attribute__((unused)) static void qprover_rename(char **argv, const char *name)
{
    extern char *program_invocation_name, *program_invocation_short_name;
    argv[0] = program_invocation_name = __builtin_strdup(name);
    program_invocation_short_name = (char *)qprover_base_name(argv[0]);
}

/* ---- What qprover's models of the C library call. Those that the program needs come last in this file. ---- */

static const struct step *qprover_model_step(void)
{
    if (qprover_next->role != qprover_model)
        qprover_peek("the C library", 0, 0);
    return qprover_next++;
}

long long __qprover_pick(int role, signed char least, long long most)
{
    return (void)role, (void)least, (void)most, (long long)qprover_model_step()->value;
}

void __qprover_fill(int role, void *memory, __SIZE_TYPE__ count, __SIZE_TYPE__ most)
{
    const struct step *step = most ? qprover_model_step() : 0;
    for (unsigned long i = 0; i < count; i++)
        ((char *)memory)[i] = i < step->value ? step->bytes[i] : 0;
    (void)role;
}

/* What a model keeps of a stream lies beside the real one. */
struct stream *__qprover_stream(struct _IO_FILE *file)
{
    extern struct _IO_FILE *stdin, *stderr;
    static struct shadow { struct { int flags; short descriptor, pushed; } state; void *file; struct shadow *next; } *all;
    struct shadow *it = all;
    while (it && it->file != file)
        it = it->next;
    if (!it) {
        it = __builtin_malloc(sizeof *it);
        *it = (struct shadow){{0, file == stdin ? 0 : file == stderr ? 2 : 1, 0}, file, all};
        all = it;
    }
    return (struct stream *)&it->state;
}

/* Just `scanf` needs this, for the string that it is about to fill. */
__SIZE_TYPE__ __qprover_room(const void *memory)
{
    return (void)memory, __builtin_strstr(qprover_next->name, "scanf") ? qprover_next->size : 0;
}

void *__qprover_aligned(__SIZE_TYPE__ alignment, __SIZE_TYPE__ size)
{
    return __builtin_aligned_alloc(alignment, (size + alignment - 1) & -alignment);
}

int __qprover_send_signal(int number, int code, int sender, void *value)
{
    extern int raise(int);
    return (void)code, (void)sender, (void)value, raise(number);
}

void *__qprover_elsewhere(__SIZE_TYPE__ size) { return __builtin_calloc(1, size); }
void __qprover_release(void *memory) { (void)memory; }
void __qprover_close_stream(struct _IO_FILE *file) { (void)file; }
void __qprover_readable(const void *memory, __SIZE_TYPE__ size) { (void)memory, (void)size; }
void __qprover_writable(void *memory, __SIZE_TYPE__ size) { (void)memory, (void)size; }
void __qprover_string(const char *text, __SIZE_TYPE__ most) { (void)text, (void)most; }
void __qprover_wait(void) {}
void __qprover_wait_under(const void *mask) { (void)mask; }

#define errno (*__errno_location())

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

#define QPROVER_MODEL(number, name, symbol) __asm__(".globl " symbol "\n.set " symbol ", qprover_own_" name);

/* This comes before the program's constructors. */
#define QPROVER_SURROUNDINGS(name, ...)                                                       \
    static char *qprover_environment[] = {__VA_ARGS__};                                       \
    __attribute__((constructor(101))) static void qprover_surround(int argc, char **argv)    \
    {                                                                                         \
        extern char **environ;                                                                \
        environ = qprover_environment;                                                        \
        if (argc && name)                                                                     \
            qprover_rename(argv, name);                                                       \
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


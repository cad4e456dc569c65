/* The steps are taken in order. No header is included, so that the stubs clash with no prototype. */
extern int dprintf(int, const char *, ...);
extern int *__errno_location(void);
extern int fflush(void *);

static unsigned long taken;
static int finished;

static const char *base_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/')
            name = path + 1;
    return name;
}

static int same(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

/* Aborts, so that a debugger stops in the call that departs. */
static void depart(const char *name, const char *file, int line)
{
    const struct step *step = &steps[taken];
    fflush(0);
    dprintf(2, "qprover: the run departs from the witness at step %lu: it ", taken + 1);
    if (!name)
        dprintf(2, "ends");
    else if (file)
        dprintf(2, "calls %s at %s:%d", name, file, line);
    else
        dprintf(2, "calls %s", name);
    dprintf(2, ", but the witness has %s at %s:%d\n", step->text, step->file, step->line);
    __builtin_abort();
}

/* A breakpoint here stops at the program's first choice after the property is decided. */
__attribute__((noinline)) void qprover_witness_ends(void)
{
    finished = 1;
    fflush(0);
    dprintf(2, "qprover: the run has followed the witness to its end\n");
}

__attribute__((destructor)) static void finish(void)
{
    if (steps[taken].role != END)
        depart(0, 0, 0);
    if (!finished)
        qprover_witness_ends();
}

static const struct step *peek(const char *name, const char *file, int line)
{
    const struct step *step = &steps[taken];
    if (step->role == END) {
        qprover_witness_ends();
        __builtin__exit(0);
    }
    if (!same(step->name, name) || (file && (line != step->line || !same(base_name(file), base_name(step->file)))))
        depart(name, file, line);
    return step;
}

/* What qprover.h calls. `file` is null where the call site is not known. */
unsigned long long qprover_replay(const char *name, double argument, const char *file, int line)
{
    const struct step *step = peek(name, file, line);
    /* qprover's arithmetic on probabilities is exact, and the program's is not. */
    if (file && (argument < step->argument * (1 - 1e-6) - 1e-15 || argument > step->argument * (1 + 1e-6) + 1e-15))
        depart(name, file, line);
    taken++;
    return step->value;
}

static void *fill(void *memory, const struct step *step)
{
    for (unsigned long i = 0; i < step->size; i++)
        ((char *)memory)[i] = i < step->value ? step->bytes[i] : 0;
    return memory;
}

/* Returned in both of the registers that a caller may read. */
struct result {
    unsigned long long integer;
    double real;
};

/* A call of a function with no body is the steps for its arguments, for errno, and for its result if that is used. */
__attribute__((unused)) static struct result stub(const char *name, void **arguments)
{
    union { unsigned long long bits; double real; } result = {0};
    const struct step *step = peek(name, 0, 0);
    for (; step->role == ARGUMENT; step++)
        if (step->argument < 8 && arguments[(int)step->argument])
            fill(arguments[(int)step->argument], step);
    if (step->role == ERRNO)
        *__errno_location() = (int)step++->value;
    if (step->role == RESULT || (step->role == DRAW && step == &steps[taken]))
        result.bits = step++->value;
    if (step->role == OBJECT) {
        result.bits = (unsigned long long)fill(__builtin_malloc(step->size), step);
        step++;
    }
    taken = (unsigned long)(step - steps);
    return (struct result){result.bits, result.real};
}

#define STUB(name)                                                                                     \
    struct result qprover_stub_##name(void *, void *, void *, void *, void *, void *, void *, void *) \
        __asm__(#name);                                                                                \
    struct result qprover_stub_##name(void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h) \
    {                                                                                                  \
        void *arguments[] = {a, b, c, d, e, f, g, h};                                                  \
        return stub(#name, arguments);                                                                 \
    }


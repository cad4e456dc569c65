// The calls that do what no function with no body may do, so the adversary cannot stand in for them.

static int give_up_on_context(void) { return __qprover_give_up("a switch of contexts"), 0; }
static void *give_up_on_stream(void) { return __qprover_give_up("a stream that is kept in memory"), (void *)0; }

int setcontext(const void *next) { return give_up_on_context(); }
int swapcontext(void *old, const void *next) { return give_up_on_context(); }
FILE *fmemopen(void *buffer, size_t size, const char *mode) { return give_up_on_stream(); }
FILE *open_memstream(char **buffer, size_t *size) { return give_up_on_stream(); }
int daemon(int keeps_folder, int keeps_streams) { return __qprover_give_up("`daemon`"), 0; }
int signalfd(int descriptor, const void *set, int flags) { return __qprover_give_up("`signalfd`"), 0; }
void *sbrk(ssize_t more) { return __qprover_give_up("`sbrk`"), (void *)0; }
void *shmat(int id, const void *address, int flags) { return __qprover_give_up("`shmat`"), (void *)0; }

// These fail with -1, which is no result of a function with no body.
void *iconv_open(const char *to, const char *from) { return (void *)(size_t)__qprover_unmodelled("`iconv_open`"); }
void *catopen(const char *name, int flags) { return (void *)(size_t)__qprover_unmodelled("`catopen`"); }

// Arithmetic rounds to the nearest value, which is mode 0, and never traps.
int fegetround(void) { return 0; }
int fesetround(int mode) { return mode ? __qprover_give_up("another mode of rounding"), 0 : 0; }
int feenableexcept(int kinds) { return kinds ? __qprover_give_up("a trap of floating-point arithmetic"), 0 : 0; }
int fetestexcept(int kinds) { return kinds & __qprover_unmodelled("the flags of floating-point arithmetic"); }

char *__qprover_some_text(void)
{
    static char text[8 * sizeof(long long) + 1] __attribute__((aligned(8)));
    for (int i = 0; i < 8; i++)
        ((long long *)text)[i] = __qprover_unmodelled("the text that this call of the C library returns");
    return text;
}

// The masks keep it apart from null and from -1.
void *__qprover_elsewhere(size_t size)
{
    return (void *)(((size_t)__qprover_unmodelled("memory that is protected or shared, or holds a line of any length,") & -(size_t)4096) | 4096);
}

/* Seeded choices, what is known of each descriptor, and printing. */

static uint64_t state;
static bool has_ipv6;
static char bytes[80000], received[80000];

/* By SplitMix64. */
static int below(int count)
{
    uint64_t z = state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return (int)((z ^ z >> 31) % (unsigned)count);
}

static bool one_in(int count) { return !below(count); }

#define PICK(...) ((const int[]){__VA_ARGS__}[below(sizeof(int[]){__VA_ARGS__} / sizeof(int))])

/* musl answers a few bad calls by itself, and not as Linux would. */
#ifdef __GLIBC__
enum { IS_GLIBC = true };
#else
enum { IS_GLIBC = false };
#endif

enum kind { SOCKET = 1, READER = 2, WRITER = 4, TIMER = 8, EVENT = 16, EPOLL = 32, ANY = 63 };

/* Descriptors from CROWDED up are just copied to, and those from DESCRIPTOR_END up are never open. */
enum { CROWDED = 12, DESCRIPTOR_END = 20 };

/* The copies of a descriptor share one. */
static struct object {
    enum kind kind;
    int family;
    /* Whether a socket may hold back a datagram, and whether its time-out is a short one. */
    bool is_corked, times_out;
} *objects[DESCRIPTOR_END];

static struct object *object_of(int fd)
{
    static struct object none;
    return fd >= 0 && fd < DESCRIPTOR_END && objects[fd] ? objects[fd] : memset(&none, 0, sizeof none);
}

static void opened(int fd, enum kind kind, int family)
{
    static struct object all[512], *next = all;
    if (fd < 0)
        return;
    *next = (struct object){.kind = kind, .family = family};
    objects[fd] = next++;
}

static bool is_crowded(void)
{
    int count = 0;
    for (int fd = 0; fd < DESCRIPTOR_END; fd++)
        count += objects[fd] != NULL;
    return count >= CROWDED - 3;
}

/* Mostly a descriptor of one of these kinds, but now and then any other, or one that is not open. */
static int descriptor(enum kind kinds)
{
    if (one_in(20))
        kinds = ANY;
    for (int tries = one_in(40) ? 0 : 200; tries; tries--) {
        int fd = below(DESCRIPTOR_END);
        if (object_of(fd)->kind & kinds)
            return fd;
    }
    return PICK(-1, DESCRIPTOR_END);
}

/* Ends the line of a call, which `errno` is still that of. */
static long show(long result)
{
    int error = errno;
    if (result < 0)
        printf(" = %ld, %s\n", result, strerror(error));
    else
        printf(" = %ld\n", result);
    return result;
}

static void show_bytes(const void *data, long size)
{
    uint32_t hash = 0;
    for (long i = 0; i < size; i++)
        hash = hash * 31 + ((const unsigned char *)data)[i];
    if (size > 0)
        printf("  bytes %x\n", hash);
}

/* Cuts a buffer into three parts, of which any may be empty. */
static void cut(struct iovec parts[3], char *buffer, size_t size)
{
    size_t first = (size_t)below((int)size + 1), second = one_in(2) ? 0 : (size_t)below((int)(size - first) + 1);
    parts[0] = (struct iovec){buffer, first};
    parts[1] = (struct iovec){second ? buffer + first : NULL, second};
    parts[2] = (struct iovec){buffer + first + second, size - first - second};
}

static volatile sig_atomic_t rings, signals;

static void count(int number) { (void)number, signals++; }

/* SA_RESTART holds for the first ring alone. */
static void ring(int number)
{
    rings++;
    sigaction(number, &(struct sigaction){.sa_handler = ring}, NULL);
}

static void prepare_signals(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count}, NULL);
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = one_in(2) ? count : SIG_IGN}, NULL);
}

/* From here to `unguard`, an alarm ends each call that blocks. */
static void guard(void)
{
    rings = signals = 0;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ring, .sa_flags = one_in(4) ? SA_RESTART : 0}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 500}}, NULL);
}

static long unguard(long result)
{
    int error = errno, rung = rings;
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    if (result < 0 && error == EINTR && rung > 1)
        printf(" restarted");
    if (signals)
        printf(" signalled");
    errno = error;
    return show(result);
}

/* The same, unless the socket's own time-out ends the call. */
static void guard_unless_timed(int fd)
{
    rings = signals = 0;
    if (!object_of(fd)->times_out)
        guard();
}

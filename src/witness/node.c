/* ==== A node's host, and what keeps the node from using the state of the whole process ==== */

#undef _FORTIFY_SOURCE
#define qprover__network(name) qprover__##name
#define qprover__show(data, size) qprover_show(data, size)
void qprover_show(const void *data, unsigned long size);

/* The model comes here. */

#include <arpa/inet.h>
#include <dlfcn.h>

long long __qprover_concretise(long long value) { return value; }
void __qprover_readable(const void *bytes, size_t size) { (void)bytes, (void)size; }
const char *__qprover_read_numbers_and_dots(const char *text, unsigned char *bytes)
{
    return inet_aton(text, (struct in_addr *)bytes) ? "" : NULL;
}

#define qprover_real(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

/* ---- Draws ---- */

qprover__entry(int, coin, (double p)) { return (int)qprover_replay("coin", p, 0, 0); }
qprover__entry(int, ndet, (int count)) { return (int)qprover_replay("ndet", count, 0, 0); }
qprover__entry(int, uniform, (int count)) { return (int)qprover_replay("uniform", count, 0, 0); }
qprover__entry(int, rand, (void)) { return (int)qprover_replay("rand", 0, 0, 0); }
qprover__entry(long, random, (void)) { return (long)qprover_replay("random", 0, 0, 0); }
qprover__entry(double, drand48, (void)) { return qprover_replay("drand48", 0, 0, 0) * 0x1p-48; }

/* A function whose result the adversary picks does nothing, and gives 0. */
static __attribute__((__used__)) long qprover_nothing(void) { return 0; }
#define qprover_stub(name) qprover__alias(name, qprover_nothing)
qprover_stub(reward)
qprover_stub(named_reward)
qprover_stub(flockfile)
qprover_stub(ftrylockfile)
qprover_stub(funlockfile)

/* ---- Exit ---- */

static void (*qprover_handlers[32])(void);
static int qprover_handler_count;

qprover__entry(int, atexit, (void (*handler)(void))) { return qprover_handlers[qprover_handler_count++] = handler, 0; }
qprover__entry(void, _exit, (int status)) { qprover__terminate(status & 255); }
qprover__alias(_Exit, qprover__libc__exit)

void qprover_return(int status)
{
    while (qprover_handler_count)
        qprover_handlers[--qprover_handler_count]();
    qprover__exit(status);
}

qprover__entry(void, exit, (int status)) { qprover_return(status & 255); }

static void qprover_complain(int error, const char *format, va_list arguments)
{
    printf("%s: ", program_invocation_short_name);
    if (format)
        vprintf(format, arguments);
    printf("%s%s\n", format && error ? ": " : "", error ? strerror(error) : "");
}

#define qprover_complain_of(error) \
    va_list rest;                  \
    va_start(rest, format);        \
    qprover_complain(error, format, rest)

qprover__entry(void, verr, (int status, const char *format, va_list rest))
{
    qprover_complain(errno, format, rest), exit(status);
}
qprover__entry(void, verrx, (int status, const char *format, va_list rest))
{
    qprover_complain(0, format, rest), exit(status);
}
qprover__entry(void, err, (int status, const char *format, ...)) { qprover_complain_of(errno), exit(status); }
qprover__entry(void, errx, (int status, const char *format, ...)) { qprover_complain_of(0), exit(status); }

qprover__entry(void, error, (int status, int error, const char *format, ...))
{
    qprover_complain_of(error);
    if (status)
        exit(status);
}

/* ---- Signals and names ---- */

/* A signal kills the node, and not the process. */
qprover__entry(int, raise, (int number))
{
    struct sigaction action;
    sigset_t blocked;
    sigprocmask(SIG_SETMASK, NULL, &blocked);
    bool is_harmless = number == SIGCHLD || number == SIGCONT || number == SIGURG || number == SIGWINCH;
    if (!sigaction(number, NULL, &action) && action.sa_handler == SIG_DFL && !sigismember(&blocked, number)
        && !is_harmless && number != SIGABRT)
        qprover__terminate(128 + number);
    return qprover_real(raise)(number);
}

int __qprover_send_signal(int number, int code, int sender, void *value) { return qprover__libc_raise(number); }

/* The C library sees just numbers, so it asks no name server. */
qprover__entry(int, getaddrinfo, (const char *name, const char *service, const struct addrinfo *given, struct addrinfo **list))
{
    struct addrinfo hints = given ? *given : (struct addrinfo){0};
    struct in_addr address;
    if (name && !(hints.ai_flags & AI_NUMERICHOST) && __qprover_find_node(name, (unsigned char *)&address))
        name = inet_ntoa(address);
    if (!name && hints.ai_family == AF_UNSPEC)
        hints.ai_family = AF_INET;
    hints.ai_flags = (hints.ai_flags & ~AI_ADDRCONFIG) | AI_NUMERICHOST;
    return qprover_real(getaddrinfo)(name, service, &hints, list);
}


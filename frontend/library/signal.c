// Signals. One arrives when the program raises it, and at no other time.

typedef void (*handler_t)(int);
typedef struct { unsigned long bits[16]; } sigset_t;
typedef struct { int number, error, code, padding; unsigned long sender, rest[13]; } siginfo_t;
struct sigaction {
    handler_t handler;
    sigset_t mask;
    int flags;
    void (*restorer)(void);
};

void __qprover_abort(void);
void __qprover_killed(void);
int *__errno_location(void);

long __qprover_unmodelled(const char *);
void __qprover_give_up(const char *);
void __qprover_assumption(const char *);

enum { EINVAL = 22, SI_TKILL = -6, SIG_BLOCK = 0, SIG_UNBLOCK = 1, SIG_SETMASK = 2 };
enum { SIGABRT = 6, SIGKILL = 9, SIGCHLD = 17, SIGCONT = 18, SIGSTOP = 19, SIGURG = 23, SIGWINCH = 28 };
enum { SIGRTMIN = 32, LAST = 64 };
enum { SA_SIGINFO = 4, SA_RESTART = 0x10000000, SA_NODEFER = 0x40000000, SA_RESETHAND = -0x7fffffff - 1 };
enum { SIG_ERR = -1, SIG_DFL = 0, SIG_IGN = 1 };

static handler_t handlers[LAST + 1];
static unsigned long masks[LAST + 1];
static int options[LAST + 1];
static unsigned long blocked, pending;

static unsigned long bit(int number) { return 1ul << (number - 1); }
static unsigned long blockable(unsigned long set) { return set & ~(bit(SIGKILL) | bit(SIGSTOP)); }
static int is_signal(int number) { return number - 1u < LAST; }

static int invalid(void)
{
    *__errno_location() = EINVAL;
    return -1;
}

static int is_ignored(int number)
{
    if ((long)handlers[number] != SIG_DFL)
        return (long)handlers[number] == SIG_IGN;
    return (number == SIGCHLD) | (number == SIGCONT) | (number == SIGURG) | (number == SIGWINCH);
}

static void deliver(int number)
{
    handler_t handler = handlers[number];
    if (is_ignored(number))
        return;
    if ((long)handler == SIG_DFL) {
        if (number == SIGABRT)
            __qprover_abort();
        __qprover_killed();
    }
    unsigned long before = blocked;
    int flags = options[number];
    blocked |= masks[number] | (flags & SA_NODEFER ? 0 : bit(number));
    if (flags & SA_RESETHAND)
        handlers[number] = (handler_t)SIG_DFL;
    if (flags & SA_SIGINFO) {
        siginfo_t info = {number, 0, SI_TKILL, 0, __qprover_unmodelled("the sender of a signal")};
        void *context = (void *)__qprover_unmodelled("the context of a signal");
        ((void (*)(int, siginfo_t *, void *))handler)(number, &info, context);
    } else {
        handler(number);
    }
    blocked = before;
}

static void deliver_pending(void)
{
    for (unsigned long ready; (ready = pending & ~blocked);) {
        if (ready & (ready - 1))
            __qprover_give_up("the order of signals that are unblocked together");
        int number = 1;
        while (ready != bit(number))
            number++;
        pending &= ~ready;
        deliver(number);
    }
}

static int install(int number, handler_t handler, unsigned long mask, int flags)
{
    __qprover_assumption("a signal handler runs when `raise` is called, and at no other time");
    if (!is_signal(number) || !blockable(bit(number)))
        return invalid();
    handlers[number] = handler;
    masks[number] = blockable(mask);
    options[number] = flags;
    if (is_ignored(number))
        pending &= ~bit(number);
    return 0;
}

static handler_t replace(int number, handler_t handler, int flags)
{
    handler_t old = handlers[is_signal(number) ? number : 0];
    if (install(number, handler, is_signal(number) && !(flags & SA_NODEFER) ? bit(number) : 0, flags))
        return (handler_t)SIG_ERR;
    return old;
}

handler_t signal(int number, handler_t handler) { return replace(number, handler, SA_RESTART); }

// What <signal.h> makes of `signal` in a program that asks for strict ISO C or POSIX.
handler_t __sysv_signal(int number, handler_t h) { return replace(number, h, SA_RESETHAND | SA_NODEFER); }

int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!is_signal(number))
        return invalid();
    handler_t handler = handlers[number];
    unsigned long mask = masks[number];
    int flags = options[number];
    if (action && install(number, action->handler, action->mask.bits[0], action->flags))
        return -1;
    if (old) {
        old->handler = handler;
        old->mask.bits[0] = mask;
        old->flags = flags;
    }
    return 0;
}

int raise(int number)
{
    if (number == 0)
        return 0;
    if (!is_signal(number))
        return invalid();
    if (!(blocked & bit(number))) {
        deliver(number);
        deliver_pending();
    } else if (number >= SIGRTMIN && (pending & bit(number))) {
        __qprover_give_up("a queue of real-time signals");
    } else {
        pending |= bit(number);
    }
    return 0;
}

// What `abort` does before it stops the run.
void __qprover_raise_abort(void)
{
    blocked &= ~bit(SIGABRT);
    deliver(SIGABRT);
}

int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
    unsigned long before = blocked;
    if (set) {
        unsigned long given = blockable(set->bits[0]);
        if ((unsigned)how > SIG_SETMASK)
            return invalid();
        blocked = how == SIG_BLOCK ? before | given : how == SIG_UNBLOCK ? before & ~given : given;
    }
    if (old)
        old->bits[0] = before;
    deliver_pending();
    return 0;
}

// A `jmp_buf`, as far as it is used.
struct jump {
    void *target;
    unsigned long has_mask, mask;
};

void __qprover_save_mask(struct jump *buffer, int wanted)
{
    buffer->has_mask = wanted != 0;
    buffer->mask = blocked;
}

void __qprover_restore_mask(struct jump *buffer)
{
    if (buffer->has_mask) {
        blocked = buffer->mask;
        deliver_pending();
    }
}

int sigpending(sigset_t *set)
{
    set->bits[0] = pending;
    return 0;
}

int sigemptyset(sigset_t *set)
{
    set->bits[0] = 0;
    return 0;
}

// glibc keeps two signals for its threads.
int sigfillset(sigset_t *set)
{
    set->bits[0] = ~(bit(SIGRTMIN) | bit(SIGRTMIN + 1));
    return 0;
}

int sigaddset(sigset_t *set, int number)
{
    if (!is_signal(number))
        return invalid();
    set->bits[0] |= bit(number);
    return 0;
}

int sigdelset(sigset_t *set, int number)
{
    if (!is_signal(number))
        return invalid();
    set->bits[0] &= ~bit(number);
    return 0;
}

int sigismember(const sigset_t *set, int number)
{
    if (!is_signal(number))
        return invalid();
    return (set->bits[0] & bit(number)) != 0;
}

int __libc_current_sigrtmin(void) { return SIGRTMIN + 2; }
int __libc_current_sigrtmax(void) { return LAST; }

// Signals. One arrives when the program sends it to itself, and none comes from outside.

typedef void (*handler_t)(int);
// Signal n is bit n - 1.
typedef unsigned long long set_t;

// Whether the timer was set. If so it is due now, and has sent its signal.
int __qprover_await_timer(void);

// glibc keeps the first two real-time signals for its threads.
enum { FIRST_REAL_TIME = 32, FIRST_FREE = 34, LAST = 64 };
enum { SIG_ERR = -1, SIG_DFL = 0, SIG_IGN = 1, SIG_HOLD = 2 };

static handler_t handlers[LAST + 1];
static set_t masks[LAST + 1];
static unsigned options[LAST + 1];
static set_t blocked, pending, interrupting;

// How each pending signal was sent.
static struct origin {
    int code, sender;
    void *value;
} origins[LAST + 1];

static set_t bit(int number) { return 1ull << (number - 1); }
static int is_reserved(int number) { return (number >= FIRST_REAL_TIME) & (number < FIRST_FREE); }
static int is_handled(int number) { return (size_t)handlers[number] > SIG_IGN; }

static set_t blockable(set_t set)
{
    return set & ~(1ull << (SIGKILL - 1) | 1ull << (SIGSTOP - 1) | 3ull << (FIRST_REAL_TIME - 1));
}

static int is_signal(int number)
{
    if (__SIGRTMAX > LAST && number > LAST && number <= __SIGRTMAX)
        __qprover_give_up("a signal above 64");
    return number - 1u < LAST;
}

static int is_usable(int number) { return is_signal(number) && !is_reserved(number); }

// A `sigset_t` is an array of words.
static set_t read_set(const void *set)
{
    const unsigned long *words = set;
    return sizeof *words == sizeof(set_t) ? words[0] : words[0] | (set_t)words[1] << 32;
}

static int write_set(void *set, set_t signals)
{
    unsigned long *words = set;
    words[0] = signals;
    if (sizeof *words < sizeof(set_t))
        words[1] = signals >> 32;
    return 0;
}

// ---- Delivery ----

static int is_ignored(int number)
{
    if ((size_t)handlers[number] != SIG_DFL)
        return (size_t)handlers[number] == SIG_IGN;
    return (number == SIGCHLD) | (number == SIGCONT) | (number == SIGURG) | (number == SIGWINCH);
}

static void describe(siginfo_t *info, int number, struct origin origin)
{
    struct { int head[3]; struct { int sender, user; void *value; } fields; } *layout = (void *)info;
    memset(info, 0, sizeof *info);
    info->si_signo = number;
    info->si_code = origin.code;
    if (origin.code != SI_KERNEL) {
        layout->fields.sender = origin.sender ? origin.sender : __qprover_unmodelled("the sender of a signal");
        layout->fields.user = __qprover_unmodelled("the sender of a signal");
        layout->fields.value = origin.value;
    }
}

static void deliver(int number, struct origin origin)
{
    handler_t handler = handlers[number];
    if (is_ignored(number))
        return;
    if ((size_t)handler == SIG_DFL) {
        if (number == SIGABRT)
            __qprover_abort();
        if ((number == SIGSTOP) | (number == SIGTSTP) | (number == SIGTTIN) | (number == SIGTTOU))
            __qprover_give_up("a signal that stops the process until another lets it go on");
        __qprover_killed(number);
    }
    set_t before = blocked;
    unsigned flags = options[number];
    blocked |= masks[number] | (flags & SA_NODEFER ? 0 : bit(number));
    if (flags & SA_RESETHAND)
        handlers[number] = (handler_t)SIG_DFL;
    if (flags & SA_SIGINFO) {
        siginfo_t info;
        describe(&info, number, origin);
        void *context = (void *)(size_t)__qprover_unmodelled("the context of a signal");
        ((void (*)(int, siginfo_t *, void *))handler)(number, &info, context);
    } else {
        handler(number);
    }
    blocked = before;
}

// Takes the one signal of the set off the pending ones.
static int take(set_t ready, struct origin *origin)
{
    if (ready & (ready - 1))
        __qprover_give_up("the order of signals that are pending together");
    int number = 1;
    while (ready != bit(number))
        number++;
    pending &= ~ready;
    *origin = origins[number];
    origins[number] = (struct origin){0};
    return number;
}

static void deliver_pending(void)
{
    while (pending & ~blocked) {
        struct origin origin;
        int number = take(pending & ~blocked, &origin);
        deliver(number, origin);
    }
}

int __qprover_send_signal(int number, int code, int sender, void *value)
{
    if (number == 0)
        return 0;
    if (!is_signal(number) || (code == SI_TKILL && is_reserved(number)))
        return fail(EINVAL);
    if (!(blocked & bit(number))) {
        deliver(number, (struct origin){code, sender, value});
        deliver_pending();
    } else if (!(pending & bit(number))) {
        pending |= bit(number);
        origins[number] = (struct origin){code, sender, value};
    } else if (number >= FIRST_REAL_TIME || (code == SI_TKILL) != (origins[number].code == SI_TKILL)) {
        __qprover_give_up("a queue of signals");
    }
    return 0;
}

int raise(int number) { return __qprover_send_signal(number, SI_TKILL, 0, 0); }
int gsignal(int number) { return __qprover_send_signal(number, SI_TKILL, 0, 0); }
int pthread_kill(size_t thread, int n) { return n && !is_usable(n) ? EINVAL : __qprover_send_signal(n, SI_TKILL, 0, 0); }

// What `abort` does before it stops the run.
void __qprover_raise_abort(void)
{
    blocked &= ~bit(SIGABRT);
    deliver(SIGABRT, (struct origin){SI_TKILL});
}

// ---- Handlers ----

static int install(int number, handler_t handler, set_t mask, unsigned flags)
{
    __qprover_assumption("no signal comes from outside the program");
    if (!is_signal(number) || !blockable(bit(number)))
        return fail(EINVAL);
    handlers[number] = handler;
    masks[number] = blockable(mask);
    options[number] = flags;
    if (is_ignored(number))
        pending &= ~bit(number);
    return 0;
}

static handler_t replace(int number, handler_t handler, set_t mask, unsigned flags)
{
    if (!is_signal(number) || (ssize_t)handler == SIG_ERR)
        return (handler_t)(ssize_t)fail(EINVAL);
    handler_t old = handlers[number];
    return install(number, handler, mask, flags) ? (handler_t)SIG_ERR : old;
}

static handler_t replace_as_bsd(int number, handler_t handler)
{
    set_t own = is_signal(number) ? bit(number) : 0;
    return replace(number, handler, own, interrupting & own ? 0 : SA_RESTART);
}

handler_t signal(int number, handler_t handler) { return replace_as_bsd(number, handler); }
handler_t bsd_signal(int number, handler_t handler) { return replace_as_bsd(number, handler); }
handler_t ssignal(int number, handler_t handler) { return replace_as_bsd(number, handler); }
handler_t sysv_signal(int number, handler_t handler) { return replace(number, handler, 0, SA_RESETHAND | SA_NODEFER); }
// What <signal.h> makes of `signal` in a program that asks for strict ISO C or POSIX.
handler_t __sysv_signal(int number, handler_t handler) { return replace(number, handler, 0, SA_RESETHAND | SA_NODEFER); }
int sigignore(int number) { return install(number, (handler_t)SIG_IGN, 0, 0); }

int siginterrupt(int number, int interrupts)
{
    if (!is_signal(number) || !blockable(bit(number)))
        return fail(EINVAL);
    interrupting = interrupts ? interrupting | bit(number) : interrupting & ~bit(number);
    options[number] = interrupts ? options[number] & ~SA_RESTART : options[number] | SA_RESTART;
    return 0;
}

// The handler is the first member, but on MIPS, where the flags are. Its name depends on the macros of the program.
static handler_t *handler_in(const struct sigaction *action)
{
    return (handler_t *)action + !__builtin_offsetof(struct sigaction, sa_flags);
}

int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!is_usable(number))
        return fail(EINVAL);
    handler_t handler = handlers[number];
    set_t mask = masks[number];
    unsigned flags = options[number];
    if (action && install(number, *handler_in(action), read_set(&action->sa_mask), action->sa_flags))
        return -1;
    if (old) {
        *handler_in(old) = handler;
        write_set(&old->sa_mask, mask);
        old->sa_flags = flags;
    }
    return 0;
}

// ---- Masks ----

// Returns the old mask.
static set_t block(set_t set)
{
    set_t before = blocked;
    blocked = blockable(set);
    deliver_pending();
    return before;
}

// Returns an error number.
static int change_mask(int how, const void *set, void *old)
{
    set_t given = set ? read_set(set) : 0;
    if (set && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK)
        return EINVAL;
    if (old)
        write_set(old, blocked);
    if (set)
        block(how == SIG_BLOCK ? blocked | given : how == SIG_UNBLOCK ? blocked & ~given : given);
    return 0;
}

int sigprocmask(int how, const void *set, void *old) { return change_mask(how, set, old) ? fail(EINVAL) : 0; }
int pthread_sigmask(int how, const void *set, void *old) { return change_mask(how, set, old); }
int sighold(int number) { return is_usable(number) ? block(blocked | bit(number)), 0 : fail(EINVAL); }
int sigrelse(int number) { return is_usable(number) ? block(blocked & ~bit(number)), 0 : fail(EINVAL); }
int sigblock(int mask) { return block(blocked | (unsigned)mask); }
int sigsetmask(int mask) { return block((unsigned)mask); }
int siggetmask(void) { return blocked; }
int sigpending(void *set) { return write_set(set, pending); }

handler_t sigset(int number, handler_t handler)
{
    if (!is_usable(number))
        return (handler_t)(ssize_t)fail(EINVAL);
    handler_t old = handlers[number];
    int holds = (size_t)handler == SIG_HOLD;
    if (!holds && install(number, handler, 0, 0))
        return (handler_t)SIG_ERR;
    return block(holds ? blocked | bit(number) : blocked & ~bit(number)) & bit(number) ? (handler_t)SIG_HOLD : old;
}

// A `jmp_buf`, as far as it is used.
struct jump {
    void *target;
    int has_mask;
    set_t mask;
};

void __qprover_save_mask(struct jump *buffer, int wanted)
{
    buffer->has_mask = wanted != 0;
    buffer->mask = blocked;
}

void __qprover_restore_mask(struct jump *buffer)
{
    if (buffer->has_mask)
        block(buffer->mask);
}

// ---- Waiting ----

// Waits until a signal of the set is pending, with just those blocked that are not in it. Only the timer can send one.
static void await(set_t wanted)
{
    set_t before = blocked;
    blocked |= wanted | bit(SIGALRM);
    if (!(pending & wanted) && __qprover_await_timer() && !(wanted & bit(SIGALRM))) {
        if (is_handled(SIGALRM) && !(before & bit(SIGALRM)))
            __qprover_give_up("a handler that runs during a wait for another signal");
        block(before | wanted);
    }
    if (!(pending & wanted))
        __qprover_hang();
    blocked = before;
}

static int suspend(set_t mask)
{
    set_t before = blocked;
    blocked = blockable(mask);
    for (int is_interrupted = 0; !is_interrupted;) {
        struct origin origin;
        await(is_ignored(SIGALRM) ? pending & ~blocked : ~blocked);
        int number = take(pending & ~blocked, &origin);
        is_interrupted = is_handled(number);
        deliver(number, origin);
    }
    block(before);
    return fail(EINTR);
}

static int accept_signal(set_t set, siginfo_t *info)
{
    struct origin origin;
    await(blockable(set));
    int number = take(pending & set, &origin);
    // glibc does not tell `raise` from `kill` here.
    origin.code = origin.code == SI_TKILL ? SI_USER : origin.code;
    if (info)
        describe(info, number, origin);
    return number;
}

int pause(void) { return suspend(blocked); }
int sigsuspend(const void *mask) { return suspend(read_set(mask)); }
int __xpg_sigpause(int number) { return is_usable(number) ? suspend(blocked & ~bit(number)) : fail(EINVAL); }
int sigwait(const void *set, int *number) { return *number = accept_signal(read_set(set), 0), 0; }
int sigwaitinfo(const void *set, siginfo_t *info) { return accept_signal(read_set(set), info); }

int sigtimedwait(const void *set, siginfo_t *info, const struct timespec *timeout)
{
    if (timeout && (timeout->tv_sec < 0 || timeout->tv_nsec < 0 || timeout->tv_nsec > 999999999))
        return fail(EINVAL);
    if (!timeout || (pending & read_set(set)))
        return accept_signal(read_set(set), info);
    __qprover_wait();
    return fail(EAGAIN);
}

void __qprover_wait_under(const void *mask)
{
    if (mask && (pending & ~read_set(mask)))
        __qprover_give_up("a wait that unblocks a pending signal");
    __qprover_wait();
}

// ---- Sets ----

int sigemptyset(void *set) { return write_set(set, 0); }
int sigfillset(void *set) { return write_set(set, ~(3ull << (FIRST_REAL_TIME - 1))); }
int sigaddset(void *set, int n) { return is_usable(n) ? write_set(set, read_set(set) | bit(n)) : fail(EINVAL); }
int sigdelset(void *set, int n) { return is_usable(n) ? write_set(set, read_set(set) & ~bit(n)) : fail(EINVAL); }
int sigismember(const void *set, int n) { return is_signal(n) ? (read_set(set) & bit(n)) != 0 : fail(EINVAL); }
int sigisemptyset(const void *set) { return !read_set(set); }
int sigorset(void *set, const void *a, const void *b) { return write_set(set, read_set(a) | read_set(b)); }
int sigandset(void *set, const void *a, const void *b) { return write_set(set, read_set(a) & read_set(b)); }
int __libc_current_sigrtmin(void) { return FIRST_FREE; }
int __libc_current_sigrtmax(void) { return __SIGRTMAX; }

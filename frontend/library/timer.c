// Timers, with no model of time.
//
// Code with no loop and no wait is taken to need no time, so a timer is not due in it. A wait for a signal lasts until
// the timer is due. Anywhere else, it is not known whether the signal comes.

enum { ITIMER_REAL = 0, ITIMER_PROF = 2, SIGEV_NONE = 1, MILLION = 1000000 };
// In microseconds. A timer that is due sooner may interrupt any code.
enum { SHORTEST = 10000 };

struct itimerval {
    struct timeval interval, value;
};

struct sigevent {
    void *value;
    int number, notify;
};

// The microseconds until the timer of real time is due, or 0, and those between its turns.
static unsigned long long left, period;

static void set(unsigned long long value, unsigned long long interval)
{
    if (value && value < SHORTEST)
        __qprover_give_up("the moment at which a timer is due");
    left = value;
    period = value ? interval : 0;
}

// Comes wherever a program that may set the timer takes time.
void __qprover_mind_timer(void)
{
    if (left)
        __qprover_give_up("the moment at which a timer is due");
}

int __qprover_await_timer(void)
{
    if (!left)
        return 0;
    set(period, period);
    __qprover_send_signal(SIGALRM, SI_KERNEL, 0, 0);
    return 1;
}

// As in Linux, what is left is rounded to the nearest second, but not to 0.
unsigned alarm(unsigned seconds)
{
    unsigned old = left && left < MILLION ? 1 : (left + MILLION / 2 - 1) / MILLION;
    set((unsigned long long)seconds * MILLION, 0);
    return old;
}

// A little less than it was set to.
static unsigned long long remaining(void)
{
    unsigned long long spent = __qprover_unmodelled("the time that is left on a timer");
    return left ? left - (spent < SHORTEST ? spent : 0) : 0;
}

unsigned ualarm(unsigned value, unsigned interval)
{
    if (value >= MILLION || interval >= MILLION)
        return fail(EINVAL);
    unsigned old = remaining();
    set(value, interval);
    return old;
}

static int is_valid(const struct timeval *time) { return time->tv_sec >= 0 && time->tv_usec + 0ull < MILLION; }
static unsigned long long microseconds(const struct timeval *time) { return time->tv_sec * 1ull * MILLION + time->tv_usec; }

static int get(int which, struct itimerval *now)
{
    unsigned long long value = which == ITIMER_REAL ? remaining() : 0, interval = which == ITIMER_REAL ? period : 0;
    now->value = (struct timeval){.tv_sec = value / MILLION, .tv_usec = value % MILLION};
    now->interval = (struct timeval){.tv_sec = interval / MILLION, .tv_usec = interval % MILLION};
    return 0;
}

int getitimer(int which, struct itimerval *now) { return which + 0u > ITIMER_PROF ? fail(EINVAL) : get(which, now); }

int setitimer(int which, const struct itimerval *given, struct itimerval *old)
{
    if (which + 0u > ITIMER_PROF || (given && !(is_valid(&given->value) && is_valid(&given->interval))))
        return fail(EINVAL);
    unsigned long long value = given ? microseconds(&given->value) : 0;
    unsigned long long interval = given ? microseconds(&given->interval) : 0;
    if (old)
        get(which, old);
    if (which == ITIMER_REAL)
        set(value, interval);
    else if (value)
        __qprover_give_up("the moment at which a timer is due");
    return 0;
}

// A POSIX timer is just whether it sends anything.
int timer_create(int clock, const struct sigevent *event, _Bool **timer)
{
    *timer = __qprover_aligned(16, 1);
    **timer = !event || event->notify != SIGEV_NONE;
    return 0;
}

int timer_settime(_Bool *timer, int flags, const struct timespec given[2], struct timespec old[2])
{
    if (*timer && (given[1].tv_sec || given[1].tv_nsec))
        __qprover_give_up("the moment at which a timer is due");
    if (old && !*timer)
        __qprover_give_up("the time that is left on a timer");
    if (old)
        memset(old, 0, 2 * sizeof *old);
    return 0;
}

int timer_delete(_Bool *timer) { return __qprover_release(timer), 0; }

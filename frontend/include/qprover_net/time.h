/* ---- Time ---- */

static long qprover__from_timeval(struct timeval t) { return t.tv_sec * 1000000 + t.tv_usec; }
static long qprover__from_timespec(struct timespec t) { return t.tv_sec * 1000000 + (t.tv_nsec + 999) / 1000; }
static struct timeval qprover__timeval(long us) { return (struct timeval){us / 1000000, us % 1000000}; }
static struct timespec qprover__timespec(long us) { return (struct timespec){us / 1000000, us % 1000000 * 1000}; }
static long qprover__sooner(long a, long b) { return a < 0 || (b >= 0 && b < a) ? b : a; }

/* No clock starts at 0, which programs take for "never". */
static long qprover__now(void) { return 1000000000 * 1000000L + qprover__elapsed; }

/* Raises SIGALRM. Returns whether a handler ran that ends the wait. */
static bool qprover__ring(bool restartable)
{
    struct sigaction action;
    sigset_t blocked;
    sigaction(SIGALRM, NULL, &action);
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    qprover__alarm = qprover__period;
    raise(SIGALRM);
    if (action.sa_handler == SIG_IGN || sigismember(&blocked, SIGALRM))
        return false;
    return !(restartable && (action.sa_flags & SA_RESTART));
}

/* Waits for the next arrival or alarm, but at most for *left, from which it takes the time that passed.
 * Returns whether a signal ended the wait. */
static bool qprover__wait(long *left, bool restartable)
{
    long step = qprover__alarm ? qprover__sooner(*left, qprover__alarm) : *left;
    for (int i = 0; i < qprover__SOCKETS; i++)
        for (struct qprover__datagram *d = qprover__sockets[i].queue; d; d = d->next)
            if (d->due)
                step = qprover__sooner(step, d->due);
    if (step < 0)
        qprover__hang();

    for (int i = 0; i < qprover__SOCKETS; i++)
        for (struct qprover__datagram *d = qprover__sockets[i].queue; d; d = d->next)
            if (d->due)
                d->due -= step;
    if (*left > 0)
        *left -= step;
    qprover__elapsed += step;
    named_reward("ms", step / 1000.0);
    return qprover__alarm && !(qprover__alarm -= step) && qprover__ring(restartable);
}

/* Returns the time that a signal cut off. */
static long qprover__sleep(long left)
{
    while (left && !qprover__wait(&left, false)) {}
    return left;
}

unsigned sleep(unsigned seconds) { return qprover__sleep(seconds * 1000000L) / 1000000; }
int usleep(useconds_t us) { return qprover__sleep(us) ? qprover__fail(EINTR) : 0; }

int nanosleep(const struct timespec *span, struct timespec *rest)
{
    if (span->tv_sec < 0 || span->tv_nsec < 0 || span->tv_nsec > 999999999)
        return qprover__fail(EINVAL);
    long left = qprover__sleep(qprover__from_timespec(*span));
    if (left && rest)
        *rest = qprover__timespec(left);
    return left ? qprover__fail(EINTR) : 0;
}

int pause(void)
{
    qprover__sleep(qprover__FOREVER);
    return qprover__fail(EINTR);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    (void)clock;
    *now = qprover__timespec(qprover__now());
    return 0;
}

int gettimeofday(struct timeval *now, void *zone)
{
    (void)zone;
    *now = qprover__timeval(qprover__now());
    return 0;
}

time_t time(time_t *copy)
{
    time_t now = qprover__now() / 1000000;
    if (copy)
        *copy = now;
    return now;
}

int setitimer(__itimer_which_t which, const struct itimerval *timer, struct itimerval *old)
{
    struct itimerval before = {qprover__timeval(qprover__period), qprover__timeval(qprover__alarm)};
    if (which != ITIMER_REAL)
        qprover__unmodelled("a timer other than ITIMER_REAL");
    qprover__alarm = qprover__from_timeval(timer->it_value);
    qprover__period = qprover__alarm ? qprover__from_timeval(timer->it_interval) : 0;
    if (old)
        *old = before;
    return 0;
}

/* As in Linux, what is left of the last alarm is rounded to the nearest second, but not to 0. */
unsigned alarm(unsigned seconds)
{
    long left = qprover__alarm;
    qprover__alarm = seconds * 1000000L;
    qprover__period = 0;
    return left && left < 500000 ? 1 : (left + 500000) / 1000000;
}

/* ---- The clock and its timers ---- */

/* No clock starts at 0, which programs take for "never". */
static unsigned long long qprover__now(void) { return 1000000000 * 1000000ULL + qprover__elapsed; }

/* Linux cuts a time off at 2^63 ns. So sums of times do not overflow. */
static qprover__time qprover__span(long long seconds, long long microseconds)
{
    long long whole = qprover__known(seconds);
    return (whole < 9223372036 ? whole : 9223372036) * 1000000 + qprover__known(microseconds);
}

static bool qprover__is_timeval(const struct timeval *t)
{
    long long fraction = qprover__known(t->tv_usec);
    return qprover__known(t->tv_sec) >= 0 && fraction >= 0 && fraction < 1000000;
}

static bool qprover__is_timespec(const struct timespec *t)
{
    long long fraction = qprover__known(t->tv_nsec);
    return qprover__known(t->tv_sec) >= 0 && fraction >= 0 && fraction < 1000000000;
}

/* These two take valid times. */
static qprover__time qprover__from_timeval(const struct timeval *t) { return qprover__span(t->tv_sec, t->tv_usec); }

static qprover__time qprover__from_timespec(const struct timespec *t)
{
    return qprover__span(t->tv_sec, (t->tv_nsec + 999) / 1000);
}

static void qprover__to_timeval(struct timeval *t, unsigned long long microseconds)
{
    t->tv_sec = (time_t)(microseconds / 1000000);
    t->tv_usec = (long)(microseconds % 1000000);
}

static void qprover__to_timespec(struct timespec *t, unsigned long long microseconds)
{
    t->tv_sec = (time_t)(microseconds / 1000000);
    t->tv_nsec = (long)(microseconds % 1000000 * 1000);
}

/* It is negative for a date in the past. */
static qprover__time qprover__until(qprover__time date) { return (qprover__time)(date - qprover__now()); }

/* A `due` of 0 stops the timer. */
static void qprover__set_timer(struct qprover__timer *timer, qprover__time due, qprover__time interval)
{
    struct qprover__timer **place = &qprover__running->timers;
    due = qprover__known(due);
    while (*place && *place != timer)
        place = &(*place)->next;
    if (due) {
        *place = timer;
    } else if (*place) {
        *place = timer->next;
        timer->next = NULL;
    }
    timer->due = due;
    timer->interval = interval;
}

/* The timer was due so long ago. */
static void qprover__expire(struct qprover__timer *timer, qprover__time late)
{
    qprover__time interval = timer->interval;
    qprover__set_timer(timer, interval ? interval - late % interval : 0, interval);
    timer->expire(timer, 1 + (uint64_t)(interval ? late / interval : 0));
}

/* The time until a timer ends a wait, if that is less than `most`, which may be FOREVER. */
static qprover__time qprover__next_timer(const struct qprover__host *host, qprover__time most)
{
    for (const struct qprover__timer *timer = host->timers; timer; timer = timer->next)
        if (!timer->is_quiet)
            most = qprover__sooner(most, timer->due);
    return most;
}

static void qprover__advance_timers(struct qprover__host *host, qprover__time step)
{
    for (struct qprover__timer *timer = host->timers, *next; timer; timer = next) {
        next = timer->next;
        timer->due -= step;
        if (timer->due <= 0)
            qprover__expire(timer, -timer->due);
    }
}

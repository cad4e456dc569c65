/* ---- Clocks, sleeps and timers ---- */

/* Returns 1 for a clock of the time that passes, and 0 for one of the processor's time. */
static int qprover__check_clock(clockid_t id)
{
    if (id < 0 || id == qprover__CLOCK_PROCESS_CPUTIME_ID || id == qprover__CLOCK_THREAD_CPUTIME_ID)
        return 0;
    return id <= qprover__CLOCK_BOOTTIME_ALARM || id == qprover__CLOCK_TAI ? 1 : -EINVAL;
}

qprover__entry(int, clock_gettime, (clockid_t id, struct timespec *now))
{
    int status = qprover__check_clock(id);
    if (status < 0)
        return (int)qprover__result(status);
    qprover__to_timespec(now, status ? qprover__now() : (unsigned long)qprover__unknown("the processor's time", 0));
    return 0;
}

qprover__entry(int, gettimeofday, (struct timeval *now, int *zone))
{
    if (now)
        qprover__to_timeval(now, qprover__now());
    if (zone)
        zone[0] = zone[1] = 0;
    return 0;
}

qprover__entry(time_t, time, (time_t *copy))
{
    time_t now = (time_t)(qprover__now() / 1000000);
    if (copy)
        *copy = now;
    return now;
}

qprover__entry(int, timespec_get, (struct timespec *now, int base))
{
    if (base != qprover__TIME_UTC)
        return 0;
    qprover__to_timespec(now, qprover__now());
    return base;
}

/* Returns 0, or an error that is negative. */
static int qprover__sleep_for(const struct timespec *span, bool is_date, struct timespec *rest)
{
    if (!qprover__is_timespec(span))
        return -EINVAL;
    qprover__time left = qprover__from_timespec(span);
    if (is_date && (left = qprover__until(left)) < 0)
        left = 0;
    int error = qprover__sleep(&left);
    if (error && rest && !is_date)
        qprover__to_timespec(rest, (unsigned long long)left);
    return (int)qprover__take_signal(error);
}

qprover__entry(int, nanosleep, (const struct timespec *span, struct timespec *rest))
{
    return (int)qprover__result(qprover__sleep_for(span, false, rest));
}

qprover__entry(int, clock_nanosleep, (clockid_t id, int flags, const struct timespec *span, struct timespec *rest))
{
    if (id == qprover__CLOCK_THREAD_CPUTIME_ID || qprover__check_clock(id) < 0)
        return EINVAL;
    if (id >= qprover__CLOCK_MONOTONIC_RAW && id <= qprover__CLOCK_MONOTONIC_COARSE)
        return EOPNOTSUPP;
    if (!qprover__check_clock(id))
        qprover__unmodelled("a sleep on the processor's time");
    return -qprover__sleep_for(span, flags & qprover__TIMER_ABSTIME, rest);
}

qprover__entry(int, thrd_sleep, (const struct timespec *span, struct timespec *rest))
{
    int error = qprover__sleep_for(span, false, rest);
    return !error ? 0 : error == -EINTR ? -1 : -2;
}

qprover__entry(unsigned, sleep, (unsigned seconds))
{
    qprover__time left = qprover__known(seconds) * 1000000LL;
    qprover__after_wait(qprover__sleep(&left));
    return (unsigned)(left / 1000000);
}

qprover__entry(int, usleep, (unsigned microseconds))
{
    qprover__time left = qprover__known(microseconds);
    return qprover__after_wait(qprover__sleep(&left));
}

qprover__entry(int, pause, (void))
{
    qprover__time left = qprover__FOREVER;
    return qprover__after_wait(qprover__sleep(&left));
}

qprover__entry(int, sigsuspend, (const sigset_t *mask))
{
    qprover__time left = qprover__FOREVER;
    qprover__wait_under(mask);
    return qprover__after_masked_wait(qprover__sleep(&left));
}

/* As in Linux, what is left of the last alarm is rounded to the nearest second, but not to 0. */
qprover__entry(unsigned, alarm, (unsigned seconds))
{
    qprover__time left = qprover__running->process.alarm.due;
    qprover__set_alarm(seconds * 1000000LL, 0);
    return left && left < 500000 ? 1 : (unsigned)((left + 500000) / 1000000);
}

qprover__entry(unsigned, ualarm, (unsigned microseconds, unsigned interval))
{
    qprover__time left = qprover__running->process.alarm.due;
    if (microseconds >= 1000000 || interval >= 1000000)
        return (unsigned)qprover__result(-EINVAL);
    qprover__set_alarm(microseconds, interval);
    return (unsigned)left;
}

qprover__entry(int, getitimer, (int which, struct itimerval *timer))
{
    const struct qprover__timer *real = &qprover__running->process.alarm;
    if (which != ITIMER_REAL && which != ITIMER_VIRTUAL && which != ITIMER_PROF)
        return (int)qprover__result(-EINVAL);
    qprover__to_timeval(&timer->it_interval, which == ITIMER_REAL ? (unsigned long long)real->interval : 0);
    qprover__to_timeval(&timer->it_value, which == ITIMER_REAL ? (unsigned long long)real->due : 0);
    return 0;
}

/* Linux takes a null pointer for a timer of zeros. */
qprover__entry(int, setitimer, (int which, const struct itimerval *timer, struct itimerval *old))
{
    if ((which != ITIMER_REAL && which != ITIMER_VIRTUAL && which != ITIMER_PROF)
        || (timer && !(qprover__is_timeval(&timer->it_value) && qprover__is_timeval(&timer->it_interval))))
        return (int)qprover__result(-EINVAL);
    qprover__time due = timer ? qprover__from_timeval(&timer->it_value) : 0;
    qprover__time interval = timer ? qprover__from_timeval(&timer->it_interval) : 0;
    if (old)
        qprover__libc_getitimer(which, old);
    if (which == ITIMER_REAL)
        qprover__set_alarm(due, interval);
    else if (due || interval)
        qprover__unmodelled("a timer other than ITIMER_REAL");
    return 0;
}

qprover__entry(int, timerfd_create, (int id, int flags))
{
    return (int)qprover__result(qprover__open_timerfd(id, flags));
}

qprover__entry(int, timerfd_gettime, (int fd, struct qprover__itimerspec *timer))
{
    const struct qprover__counter *counter = qprover__timerfd_of(fd);
    if (!counter)
        return (int)qprover__result(qprover__wrong_file(fd, EINVAL));
    qprover__to_timespec(&timer->interval, (unsigned long long)counter->timer.interval);
    qprover__to_timespec(&timer->value, (unsigned long long)counter->timer.due);
    return 0;
}

qprover__entry(int, timerfd_settime,
               (int fd, int flags, const struct qprover__itimerspec *timer, struct qprover__itimerspec *old))
{
    struct qprover__counter *counter = qprover__timerfd_of(fd);
    if ((flags & ~(qprover__TIMER_ABSTIME | qprover__TFD_TIMER_CANCEL_ON_SET)) || !qprover__is_timespec(&timer->value)
        || !qprover__is_timespec(&timer->interval))
        return (int)qprover__result(-EINVAL);
    if (!counter)
        return (int)qprover__result(qprover__wrong_file(fd, EINVAL));
    qprover__time due = qprover__from_timespec(&timer->value), interval = qprover__from_timespec(&timer->interval);
    if (old)
        qprover__libc_timerfd_gettime(fd, old);
    qprover__stop_timerfd(counter, interval);
    if (due)
        qprover__start_timerfd(counter, flags & qprover__TIMER_ABSTIME ? qprover__until(due) : due);
    return 0;
}

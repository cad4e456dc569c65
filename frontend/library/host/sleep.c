// Sleeping. No signal comes from outside, so a sleep lasts as long as it was meant to.

// Returns an error number.
static int sleep_for(const struct timespec *time)
{
    if (time->tv_sec < 0 || time->tv_nsec < 0 || time->tv_nsec > 999999999)
        return EINVAL;
    __qprover_wait();
    return 0;
}

unsigned sleep(unsigned seconds) { return __qprover_wait(), 0; }
int usleep(unsigned microseconds) { return __qprover_wait(), 0; }
int nanosleep(const struct timespec *time, struct timespec *left) { return sleep_for(time) ? fail(EINVAL) : 0; }
int thrd_sleep(const struct timespec *time, struct timespec *left) { return sleep_for(time) ? -2 : 0; }
int clock_nanosleep(int clock, int flags, const struct timespec *time, struct timespec *left) { return sleep_for(time); }

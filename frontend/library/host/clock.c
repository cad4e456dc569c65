// Clocks, with no model of time. The adversary picks each reading, and a steady clock does not go back.

enum { CLOCK_REALTIME = 0, CLOCK_MONOTONIC = 1, CLOCK_REALTIME_COARSE = 5, CLOCK_BOOTTIME = 7, TIME_UTC = 1 };

// Linux counts nanoseconds in 63 bits, and lets no clock be set this far.
static inline time_t pick_seconds(int role) { return __qprover_pick(role, 0, sizeof(time_t) > 4 ? 0x1ffffffff : 0x7fffffff); }

static inline int pick_time(int role, struct timespec *now)
{
    now->tv_sec = pick_seconds(role);
    now->tv_nsec = __qprover_pick(role, 0, 999999999);
    return 0;
}

time_t time(time_t *copy)
{
    time_t now = pick_seconds(RESULT);
    if (copy)
        *copy = now;
    return now;
}

int gettimeofday(struct timeval *now, void *zone)
{
    if (now) {
        now->tv_sec = pick_seconds(0);
        now->tv_usec = __qprover_pick(0, 0, 999999);
    }
    if (zone)
        memset(zone, 0, 2 * sizeof(int));
    return 0;
}

int timespec_get(struct timespec *now, int base) { return base == TIME_UTC ? pick_time(0, now), base : 0; }

// Every host has the clocks up to CLOCK_BOOTTIME.
int clock_gettime(int clock, struct timespec *now)
{
    static time_t last_seconds[CLOCK_BOOTTIME + 1];
    static long last_nanoseconds[CLOCK_BOOTTIME + 1];
    if (clock + 0u > CLOCK_BOOTTIME)
        return status() ? -1 : pick_time(1, now);
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)
        return pick_time(1, now);
    time_t seconds = pick_seconds(1), before = last_seconds[clock];
    long nanoseconds = __qprover_pick(1, 0, 999999999), least = last_nanoseconds[clock];
    now->tv_sec = last_seconds[clock] = seconds < before ? before : seconds;
    now->tv_nsec = last_nanoseconds[clock] = (seconds <= before) & (nanoseconds < least) ? least : nanoseconds;
    return 0;
}

int clock_getres(int clock, struct timespec *step)
{
    if (clock + 0u > CLOCK_BOOTTIME && status())
        return -1;
    if (step) {
        step->tv_sec = 0;
        step->tv_nsec = __qprover_pick(1, 1, 10000000);
    }
    return 0;
}

// Where a `long` has 32 bits, it wraps.
long clock(void)
{
    static long long last;
    long long now = __qprover_pick(RESULT, 0, 0x1ffffffff * 1000000);
    return last = now < last ? last : now;
}

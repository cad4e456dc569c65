/* ---- Files that hold a count: eventfd and timerfd ---- */

struct qprover__counter {
    uint64_t count;
    /* EFD_SEMAPHORE: a read takes 1, and not the whole count. */
    bool is_semaphore;
    /* That of a timerfd, whose count is its expirations. */
    struct qprover__timer timer;
};

static ssize_t qprover__counter_read(struct qprover__file *file, void *buffer, size_t size)
{
    struct qprover__counter *counter = file->counter;
    if (size < sizeof counter->count)
        return -EINVAL;
    while (!counter->count) {
        int error = qprover__wait_on(file);
        if (error)
            return error;
    }
    uint64_t taken = counter->is_semaphore ? 1 : counter->count;
    counter->count -= taken;
    counter->timer.is_quiet = false;
    memcpy(buffer, &taken, sizeof taken);
    qprover__notify(qprover__running, file, EPOLLOUT);
    return sizeof taken;
}

static ssize_t qprover__eventfd_write(struct qprover__file *file, const void *data, size_t size)
{
    struct qprover__counter *counter = file->counter;
    uint64_t added;
    if (size < sizeof added)
        return -EINVAL;
    if (size > sizeof added)
        qprover__unmodelled("a write of more than 8 bytes to an eventfd, on which versions of Linux differ,");
    memcpy(&added, data, sizeof added);
    if (added == UINT64_MAX)
        return -EINVAL;
    while (added >= UINT64_MAX - counter->count) {
        int error = qprover__wait_on(file);
        if (error)
            return error;
    }
    counter->count += added;
    qprover__notify(qprover__running, file, EPOLLIN);
    return sizeof added;
}

static unsigned qprover__timerfd_poll(struct qprover__file *file)
{
    return file->counter->count ? EPOLLIN : 0;
}

static unsigned qprover__eventfd_poll(struct qprover__file *file)
{
    return qprover__timerfd_poll(file) | (file->counter->count < UINT64_MAX - 1 ? EPOLLOUT : 0);
}

static void qprover__counter_release(struct qprover__file *file)
{
    qprover__set_timer(&file->counter->timer, 0, 0);
    free(file->counter);
}

static const struct qprover__operations qprover__eventfd_operations = {
    qprover__counter_read, qprover__eventfd_write, qprover__eventfd_poll, qprover__counter_release};
static const struct qprover__operations qprover__timerfd_operations = {
    qprover__counter_read, qprover__cannot_write, qprover__timerfd_poll, qprover__counter_release};

static int qprover__open_eventfd(unsigned count, int flags)
{
    if (flags & ~(O_NONBLOCK | qprover__O_CLOEXEC | qprover__EFD_SEMAPHORE))
        return -EINVAL;
    struct qprover__file *file = qprover__new_file(&qprover__eventfd_operations, O_RDWR | (flags & O_NONBLOCK));
    file->counter = calloc(1, sizeof *file->counter);
    file->counter->count = count;
    file->counter->is_semaphore = flags & qprover__EFD_SEMAPHORE;
    return qprover__install(file, flags);
}

/* Linux tells epoll of the first expiration since the count was read. */
static void qprover__tick(struct qprover__timer *timer, uint64_t times)
{
    if (!timer->is_quiet)
        qprover__notify(qprover__running, timer->file, EPOLLIN);
    timer->file->counter->count += times;
    timer->is_quiet = true;
}

static int qprover__open_timerfd(int clock_id, int flags)
{
    bool has_timers = clock_id == qprover__CLOCK_REALTIME || clock_id == qprover__CLOCK_MONOTONIC
                      || (clock_id >= qprover__CLOCK_BOOTTIME && clock_id <= qprover__CLOCK_BOOTTIME_ALARM);
    if (!has_timers || (flags & ~(O_NONBLOCK | qprover__O_CLOEXEC)))
        return -EINVAL;
    struct qprover__file *file = qprover__new_file(&qprover__timerfd_operations, O_RDWR | flags);
    file->counter = calloc(1, sizeof *file->counter);
    file->counter->timer.expire = qprover__tick;
    file->counter->timer.file = file;
    return qprover__install(file, flags);
}

/* Null if the descriptor is not that of a timerfd. */
static struct qprover__counter *qprover__timerfd_of(int fd)
{
    struct qprover__file *file = qprover__file_of(fd);
    return file && file->operations == &qprover__timerfd_operations ? file->counter : NULL;
}

/* The first expiration is after `due`, which may be now or in the past. */
static void qprover__start_timerfd(struct qprover__counter *counter, qprover__time due)
{
    if (due > 0)
        qprover__set_timer(&counter->timer, due, counter->timer.interval);
    else
        qprover__expire(&counter->timer, -due);
}

/* It keeps the interval for the next start. */
static void qprover__stop_timerfd(struct qprover__counter *counter, qprover__time interval)
{
    counter->count = 0;
    counter->timer.is_quiet = false;
    qprover__set_timer(&counter->timer, 0, interval);
}

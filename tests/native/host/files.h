/* Calls on descriptors of any kind, and on pipes, timers and counters. */

static void call_open_file(void)
{
    int flags = one_in(20) ? O_APPEND : PICK(0, O_NONBLOCK, O_NONBLOCK, O_CLOEXEC, O_NONBLOCK | O_CLOEXEC), fds[2];
    int kind = PICK(READER, READER, TIMER, EVENT), id = one_in(10) ? PICK(CLOCK_MONOTONIC_RAW, 77) : CLOCK_REALTIME;
    if (is_crowded())
        return;
    if (kind == TIMER) {
        printf("timerfd_create(%d, %#x)", id, flags);
        opened((int)show(timerfd_create(id, flags)), TIMER, 0);
    } else if (kind == EVENT) {
        flags |= PICK(0, EFD_SEMAPHORE);
        printf("eventfd(%#x)", flags);
        opened((int)show(eventfd((unsigned)below(3), flags)), EVENT, 0);
    } else if (printf("pipe2(%#x)", flags), !show(flags ? pipe2(fds, flags) : pipe(fds))) {
        printf("  ends %d, %d\n", fds[0], fds[1]);
        opened(fds[0], READER, 0);
        opened(fds[1], WRITER, 0);
    }
}

static bool takes_vectors(int fd) { return !(object_of(fd)->kind & (TIMER | EVENT | EPOLL)); }

static void call_read(void)
{
    struct iovec parts[3];
    int fd = descriptor(READER | TIMER | EVENT | SOCKET), count = one_in(20) ? PICK(0, -1, 1025) : 3;
    size_t size = (size_t)PICK(0, 1, 7, 8, 100, 4096, 5000, 70000);
    bool is_vector = takes_vectors(fd) && one_in(3);
    cut(parts, received, size);
    printf("%s(%d, %zu, %d)", is_vector ? "readv" : "read", fd, size, count);
    guard_unless_timed(fd);
    show_bytes(received, unguard(is_vector ? readv(fd, parts, count) : read(fd, received, size)));
}

static void call_write(void)
{
    struct iovec parts[3];
    int fd = descriptor(WRITER | EVENT | SOCKET), count = one_in(20) ? PICK(0, -1, 1025) : 3,
        way = takes_vectors(fd) ? below(4) : 0;
    size_t size = (size_t)(object_of(fd)->kind != SOCKET && one_in(2) ? PICK(4000, 4096, 4097, 30000, 70000)
                                                                      : PICK(0, 1, 8, 100));
    uint64_t added = one_in(4) ? UINT64_MAX - (unsigned)below(4) : (unsigned)below(3);
    char *data = bytes + below(251);
    if (object_of(fd)->kind == EVENT)
        data = (char *)&added, size = (size_t)PICK(8, 8, 8, 7);
    if (!may_send(fd, NULL, false))
        return;
    cut(parts, data, size);
    printf("%s(%d, %zu, %d)", way == 2 ? "writev" : way == 3 ? "dprintf" : "write", fd, size, count);
    guard();
    unguard(way == 2   ? writev(fd, parts, count)
            : way == 3 ? dprintf(fd, "%d and %s", count, "text")
                       : write(fd, data, size));
}

/* Times are far apart, so that hundreds of seconds tell them apart. */
static void show_timer(const struct itimerspec *timer)
{
    printf("  due %ld, interval %ld\n", (long)(timer->it_value.tv_sec + 50) / 100, (long)timer->it_interval.tv_sec);
}

static void call_timerfd(void)
{
    struct itimerspec timer = {{PICK(0, 1000), 0}, {0, 0}}, old = {{0, 0}, {0, 0}};
    int fd = descriptor(TIMER), flags = PICK(0, 0, 0, TFD_TIMER_ABSTIME, TFD_TIMER_ABSTIME, 4),
        offset = PICK(0, 0, 700, -2500);
    timer.it_value.tv_sec = offset + (flags == TFD_TIMER_ABSTIME ? time(NULL) - 2 : 0);
    timer.it_value.tv_nsec = PICK(0, 1000, 1000, 1000, 1000, 1000000000);
    if (one_in(4)) {
        printf("timerfd_gettime(%d)", fd);
        show(timerfd_gettime(fd, &old));
    } else {
        printf("timerfd_settime(%d, %d, %d.%ld, %ld)", fd, flags, offset, (long)timer.it_value.tv_nsec,
               (long)timer.it_interval.tv_sec);
        show(timerfd_settime(fd, flags, &timer, &old));
        usleep(200);
    }
    show_timer(&old);
}

static void call_close(void)
{
    int fd = descriptor(ANY);
    printf("close(%d)", fd);
    if (!show(close(fd)))
        objects[fd] = NULL;
}

static void call_dup(void)
{
    int fd = descriptor(ANY), way = below(5), other = one_in(20) ? -1 : one_in(10) ? fd : 3 + below(CROWDED - 3);
    int flags = PICK(0, O_CLOEXEC, O_CLOEXEC, IS_GLIBC ? O_NONBLOCK : 0);
    if (is_crowded())
        return;
    printf("%s(%d, %d, %#x)", (char *[]){"dup", "dup2", "dup3", "F_DUPFD", "F_DUPFD_CLOEXEC"}[way], fd, other, flags);
    long copy = show(way == 0   ? dup(fd)
                     : way == 1 ? dup2(fd, other)
                     : way == 2 ? dup3(fd, other, flags)
                                : fcntl(fd, way == 3 ? F_DUPFD : F_DUPFD_CLOEXEC, other));
    if (copy >= 0)
        objects[copy] = objects[fd];
}

static void call_control(void)
{
    int fd = descriptor(ANY), value = PICK(0, 1, O_NONBLOCK, O_NONBLOCK | O_RDWR, O_APPEND);
    if (one_in(2)) {
        int command = PICK(F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETFL, F_GETPIPE_SZ);
        printf("fcntl(%d, %d, %#x)", fd, command, value);
        show(fcntl(fd, command, value));
    } else {
        struct winsize window;
        int request = takes_vectors(fd) && one_in(2) ? FIONREAD : PICK(FIONBIO, FIOCLEX, FIONCLEX, TIOCGWINSZ);
        if (request == TIOCGWINSZ && object_of(fd)->kind == EPOLL)
            return;
        printf("ioctl(%d, %#x, %#x)", fd, request, value);
        show(ioctl(fd, request, request == TIOCGWINSZ ? (void *)&window : &value));
        printf("  value %d\n", value);
    }
}

/* Calls that wait for descriptors or for time. */

/* How a call waits. One with a mask may find SIGUSR1 pending. */
struct wait {
    int milliseconds;
    struct timespec span, *timeout;
    sigset_t set, *mask;
};

static void begin_wait(struct wait *wait, bool has_mask)
{
    sigset_t blocked;
    wait->milliseconds = PICK(0, 0, 0, 0, 1, -1, 1000000);
    wait->span = (struct timespec){wait->milliseconds / 1000, wait->milliseconds % 1000 * 1000000};
    wait->timeout = wait->milliseconds < 0 ? NULL : &wait->span;
    if (has_mask && one_in(15))
        wait->span = (struct timespec){0, PICK(-1, 1000000000)};
    wait->mask = has_mask && !one_in(4) ? &wait->set : NULL;
    sigemptyset(&wait->set);
    if (one_in(3))
        sigaddset(&wait->set, SIGUSR1);
    printf(" for %d ms", wait->milliseconds);
    rings = signals = 0;
    if (wait->milliseconds != 1)
        guard();
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    if (wait->mask)
        sigaddset(&blocked, SIGALRM);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    if (one_in(3))
        raise(SIGUSR1), printf(" pending");
}

static long end_wait(long result)
{
    sigset_t none, blocked;
    unguard(result);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, &blocked);
    printf("  blocked %d, signals %d\n", sigismember(&blocked, SIGUSR1), signals);
    return result;
}

static int some_events(void)
{
    return PICK(POLLIN, POLLIN, POLLIN, POLLOUT, POLLIN | POLLOUT, 0, POLLRDNORM | POLLRDHUP,
                POLLWRNORM | POLLWRBAND | POLLPRI);
}

static void call_poll(void)
{
    struct pollfd fds[3];
    struct wait wait;
    int count = below(4);
    bool has_mask = one_in(2);
    printf(has_mask ? "ppoll" : "poll");
    for (int i = 0; i < count; i++) {
        fds[i].fd = descriptor(ANY);
        fds[i].events = (short)some_events();
        fds[i].revents = 77;
        printf(" %d:%#x", fds[i].fd, fds[i].events);
    }
    begin_wait(&wait, has_mask);
    end_wait(has_mask ? ppoll(fds, (nfds_t)count, wait.timeout, wait.mask)
                      : poll(fds, (nfds_t)count, wait.milliseconds));
    for (int i = 0; i < count; i++)
        printf("  events %#x\n", fds[i].revents);
}

static void call_select(void)
{
    fd_set sets[3], *given[3];
    struct wait wait;
    int count = one_in(4) ? below(DESCRIPTOR_END) - 1 : PICK(DESCRIPTOR_END + 1, FD_SETSIZE);
    bool has_mask = one_in(2);
    printf("%s(%d)", has_mask ? "pselect" : "select", count);
    for (int i = 0; i < 3; i++) {
        FD_ZERO(&sets[i]);
        given[i] = one_in(4) ? NULL : &sets[i];
        for (int members = below(i ? 2 : 4), fd; members; members--)
            if ((fd = descriptor(ANY)) >= 0)
                FD_SET(fd, &sets[i]), printf(" %d:%d", i, fd);
    }
    begin_wait(&wait, has_mask);
    struct timeval left = {wait.span.tv_sec, one_in(15) ? -1 : wait.span.tv_nsec / 1000};
    end_wait(has_mask ? pselect(count, given[0], given[1], given[2], wait.timeout, wait.mask)
                      : select(count, given[0], given[1], given[2], wait.timeout ? &left : NULL));
    printf("  left %ld, members", (long)(left.tv_sec + 50) / 100);
    for (int i = 0; i < 3; i++)
        for (int fd = 0; fd <= DESCRIPTOR_END; fd++)
            if (FD_ISSET(fd, &sets[i]))
                printf(" %d:%d", i, fd);
    puts("");
}

static void call_epoll_ctl(void)
{
    int epoll = descriptor(EPOLL), fd = descriptor(ANY & ~EPOLL);
    int operation = PICK(EPOLL_CTL_ADD, EPOLL_CTL_ADD, EPOLL_CTL_ADD, EPOLL_CTL_MOD, EPOLL_CTL_MOD, EPOLL_CTL_DEL, 9);
    struct epoll_event event = {.events = (uint32_t)some_events()};
    event.events |= (uint32_t)PICK(0, 0, (int)EPOLLET, (int)EPOLLET, EPOLLONESHOT);
    event.data.u64 = (uint64_t)below(1000) << 32 | (unsigned)fd;
    if (object_of(epoll)->kind != EPOLL && !one_in(4) && !is_crowded()) {
        int flags = PICK(0, 0, EPOLL_CLOEXEC, EPOLL_CLOEXEC, 1);
        printf("epoll_create(%#x)", flags);
        opened((int)show(one_in(2) ? epoll_create1(flags) : epoll_create(1)), EPOLL, 0);
    } else if (object_of(fd)->kind != EPOLL || object_of(fd) == object_of(epoll)) {
        printf("epoll_ctl(%d, %d, %d, %#x)", epoll, operation, fd, event.events);
        show(epoll_ctl(epoll, operation, fd, &event));
    }
}

static void call_epoll_wait(void)
{
    struct epoll_event events[8];
    struct wait wait;
    int epoll = descriptor(EPOLL), room = object_of(epoll)->kind == EPOLL && one_in(20) ? 0 : PICK(1, 2, 8);
    bool has_mask = one_in(3);
    printf("%s(%d, %d)", has_mask ? "epoll_pwait" : "epoll_wait", epoll, room);
    begin_wait(&wait, has_mask);
    long count = end_wait(has_mask ? epoll_pwait(epoll, events, room, wait.milliseconds, wait.mask)
                                   : epoll_wait(epoll, events, room, wait.milliseconds));
    for (long i = 0; i < count; i++)
        printf("  events %#x for %llx\n", events[i].events, (unsigned long long)events[i].data.u64);
}

static void call_clock(void)
{
    struct timespec span = {PICK(1000, 1000, 0, -1), 0}, rest = {0, 0};
    struct itimerval timer = {{PICK(0, 500), 0}, {0, 0}}, old = {{0, 0}, {0, 0}};
    int way = below(6), id = PICK(CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_BOOTTIME, CLOCK_MONOTONIC_COARSE, 77);
    span.tv_nsec = PICK(0, 0, 0, 1000000000, -1);
    timer.it_value = (struct timeval){span.tv_sec, span.tv_nsec / 1000};
    printf("clock call %d on %d, %ld.%ld", way, id, (long)span.tv_sec, (long)span.tv_nsec);
    if (way == 0) {
        show(clock_gettime(id, &span));
    } else if (way == 1) {
        show(setitimer(id == 77 ? id : ITIMER_REAL, &timer, NULL));
        getitimer(ITIMER_REAL, &old);
        printf("  due %ld, interval %ld, alarm %u\n", (long)(old.it_value.tv_sec + 50) / 100,
               (long)old.it_interval.tv_sec, alarm(0));
    } else {
        sigset_t none;
        sigemptyset(&none);
        guard();
        unguard(way == 2   ? nanosleep(&span, &rest)
                : way == 3 ? clock_nanosleep(id, 0, &span, &rest)
                : way == 4 ? pause()
                           : sigsuspend(&none));
        printf("  rest %ld\n", (long)(rest.tv_sec + 50) / 100);
    }
}

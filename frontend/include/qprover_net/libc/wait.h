/* ---- Waiting for several descriptors ---- */

static qprover__time qprover__from_ms(int timeout)
{
    long long ms = qprover__known(timeout);
    return ms < 0 ? qprover__FOREVER : ms * 1000;
}

/* Starts a call such as `ppoll`. Returns whether the time-out is valid, and then sets *left. */
static bool qprover__before_masked_wait(const struct timespec *timeout, const sigset_t *mask, qprover__time *left)
{
    if (timeout && !qprover__is_timespec(timeout))
        return false;
    *left = timeout ? qprover__from_timespec(timeout) : qprover__FOREVER;
    if (mask)
        qprover__wait_under(mask);
    return true;
}

qprover__entry(int, poll, (struct pollfd *fds, nfds_t count, int timeout))
{
    qprover__time left = qprover__from_ms(timeout);
    return qprover__after_wait(qprover__poll(fds, count, &left));
}

qprover__entry(int, ppoll, (struct pollfd *fds, nfds_t count, const struct timespec *timeout, const sigset_t *mask))
{
    qprover__time left = 0;
    bool is_valid = qprover__before_masked_wait(timeout, mask, &left);
    return qprover__after_masked_wait(is_valid ? qprover__poll(fds, count, &left) : -EINVAL);
}

/* A million microseconds or more are whole seconds. glibc gives back the time that is left, and musl does not. */
qprover__entry(int, select, (int count, fd_set *readers, fd_set *writers, fd_set *errors, struct timeval *timeout))
{
    qprover__time left = qprover__FOREVER;
    if (timeout && (qprover__known(timeout->tv_sec) < 0 || qprover__known(timeout->tv_usec) < 0))
        return (int)qprover__result(-EINVAL);
    if (timeout && qprover__known(timeout->tv_usec) > INT32_MAX - 1)
        qprover__unmodelled("a `tv_usec` of 2^31");
    if (timeout)
        left = qprover__from_timeval(timeout);
    int result = qprover__select(count, readers, writers, errors, &left);
#ifdef __GLIBC__
    if (timeout)
        qprover__to_timeval(timeout, (unsigned long long)left);
#endif
    return qprover__after_wait(result);
}

qprover__entry(int, pselect,
               (int count, fd_set *readers, fd_set *writers, fd_set *errors, const struct timespec *timeout,
                const sigset_t *mask))
{
    qprover__time left = 0;
    bool is_valid = qprover__before_masked_wait(timeout, mask, &left);
    return qprover__after_masked_wait(is_valid ? qprover__select(count, readers, writers, errors, &left) : -EINVAL);
}

qprover__entry(int, epoll_create, (int size))
{
    return (int)qprover__result(size <= 0 ? -EINVAL : qprover__open_epoll(0));
}
qprover__entry(int, epoll_create1, (int flags)) { return (int)qprover__result(qprover__open_epoll(flags)); }

qprover__entry(int, epoll_ctl, (int epoll_fd, int operation, int fd, const struct epoll_event *event))
{
    return (int)qprover__result(qprover__control_epoll(epoll_fd, operation, fd, event));
}

qprover__entry(int, epoll_wait, (int fd, struct epoll_event *events, int room, int timeout))
{
    return qprover__after_wait(qprover__wait_for_epoll(fd, events, room, qprover__from_ms(timeout)));
}

qprover__entry(int, epoll_pwait, (int fd, struct epoll_event *events, int room, int timeout, const sigset_t *mask))
{
    if (mask)
        qprover__wait_under(mask);
    return qprover__after_masked_wait(qprover__wait_for_epoll(fd, events, room, qprover__from_ms(timeout)));
}

qprover__entry(int, epoll_pwait2,
               (int fd, struct epoll_event *events, int room, const struct timespec *timeout, const sigset_t *mask))
{
    qprover__time left = 0;
    bool is_valid = qprover__before_masked_wait(timeout, mask, &left);
    return qprover__after_masked_wait(is_valid ? qprover__wait_for_epoll(fd, events, room, left) : -EINVAL);
}

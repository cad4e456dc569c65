/* ---- Opening, copying, changing and closing descriptors ---- */

/* The mode is there just if the call creates a file. */
static int qprover__open_at(int directory, const char *path, int flags, va_list rest)
{
    enum { temporary = 020000000 };
    unsigned mode = flags & (O_CREAT | temporary) ? va_arg(rest, unsigned) : 0;
    return (int)qprover__result(qprover__open_outside(directory, path, flags, mode));
}

qprover__entry(int, open, (const char *path, int flags, ...))
{
    va_list rest;
    va_start(rest, flags);
    int result = qprover__open_at(qprover__AT_FDCWD, path, flags, rest);
    va_end(rest);
    return result;
}

qprover__entry(int, openat, (int directory, const char *path, int flags, ...))
{
    va_list rest;
    va_start(rest, flags);
    int result = qprover__open_at(directory, path, flags, rest);
    va_end(rest);
    return result;
}

qprover__entry(int, creat, (const char *path, mode_t mode))
{
    return (int)qprover__result(qprover__open_outside(qprover__AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode));
}

qprover__entry(int, pipe, (int *fds)) { return (int)qprover__result(qprover__open_pipe(fds, 0)); }
qprover__entry(int, pipe2, (int *fds, int flags)) { return (int)qprover__result(qprover__open_pipe(fds, flags)); }
qprover__entry(int, eventfd, (unsigned count, int flags))
{
    return (int)qprover__result(qprover__open_eventfd(count, flags));
}
qprover__entry(int, close, (int fd)) { return (int)qprover__result(qprover__close(fd)); }

/* It has no effect on the stand-ins of the program, whose descriptors stay open anyway. */
qprover__entry(int, close_range, (unsigned first, unsigned last, int flags))
{
    if (first > last || (flags & ~(qprover__CLOSE_RANGE_UNSHARE | qprover__CLOSE_RANGE_CLOEXEC)))
        return (int)qprover__result(-EINVAL);
    bool closes = !(flags & qprover__CLOSE_RANGE_CLOEXEC);
    for (unsigned fd = first; fd <= last && fd <= STDERR_FILENO; fd++)
        qprover__adopt((int)fd);
    for (struct qprover__descriptor *entry = qprover__running->process.descriptors, *next; entry; entry = next) {
        next = entry->next;
        if ((unsigned)entry->number < first || (unsigned)entry->number > last)
            continue;
        if (closes)
            qprover__close(entry->number);
        else
            entry->closes_on_exec = true;
    }
#if !defined __QPROVER__ && !defined qprover__SYSTEM
    for (unsigned fd = first; closes && fd <= last && fd < qprover__MOST_DESCRIPTORS; fd++)
        qprover__number_freed((int)fd);
#endif
    return 0;
}

qprover__entry(void, closefrom, (int first)) { qprover__libc_close_range(first < 0 ? 0 : (unsigned)first, ~0u, 0); }

static int qprover__copy_to_lowest(int fd, int least, bool closes_on_exec)
{
    const struct qprover__descriptor *entry = qprover__adopt(fd);
    if (!entry)
        return -EBADF;
    return least < 0 ? -EINVAL : qprover__duplicate(entry, qprover__lowest_free(least), closes_on_exec);
}

static int qprover__copy_to(int fd, int copy, bool closes_on_exec)
{
    const struct qprover__descriptor *entry = copy < 0 ? NULL : qprover__adopt(fd);
    return !entry ? -EBADF : fd == copy ? copy : qprover__duplicate(entry, copy, closes_on_exec);
}

qprover__entry(int, dup, (int fd)) { return (int)qprover__result(qprover__copy_to_lowest(fd, 0, false)); }
qprover__entry(int, dup2, (int fd, int copy)) { return (int)qprover__result(qprover__copy_to(fd, copy, false)); }

qprover__entry(int, dup3, (int fd, int copy, int flags))
{
    return (int)qprover__result(fd == copy || (flags & ~qprover__O_CLOEXEC) ? -EINVAL
                                                                            : qprover__copy_to(fd, copy, flags));
}

/* Whether natively the system answers `fcntl` and `ioctl` for the descriptor. */
#define qprover__is_the_systems(fd) (!qprover__is_inside(qprover__file_of(fd)) && qprover__is_inherited(fd))

static int qprover__set_flags(struct qprover__file *file, int flags)
{
    enum {
        kept = O_APPEND | O_NONBLOCK,
        ignored = O_ACCMODE | O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC | qprover__O_CLOEXEC
    };
    if (flags & ~(kept | ignored))
        qprover__unmodelled("this flag of F_SETFL");
    file->flags = (file->flags & ~kept) | (flags & kept);
    return 0;
}

static int qprover__fcntl(int fd, int command, va_list rest)
{
    if (command == F_DUPFD || command == qprover__F_DUPFD_CLOEXEC)
        return qprover__copy_to_lowest(fd, va_arg(rest, int), command != F_DUPFD);
#if !defined __QPROVER__ && !defined qprover__SYSTEM
    if (qprover__is_the_systems(fd))
        return (int)qprover__outside_result(qprover__syscall(qprover__SYS_fcntl, fd, command, va_arg(rest, long)));
#endif
    struct qprover__descriptor *entry = qprover__adopt(fd);
    if (!entry)
        return -EBADF;
    switch (command) {
    case F_GETFD:
        return entry->closes_on_exec ? FD_CLOEXEC : 0;
    case F_SETFD:
        entry->closes_on_exec = va_arg(rest, int) & FD_CLOEXEC;
        return 0;
    case F_GETFL:
        return entry->file->flags;
    case F_SETFL:
        return qprover__set_flags(entry->file, va_arg(rest, int));
    case qprover__F_GETPIPE_SZ:
        if (!qprover__is_inside(entry->file))
            break;
        return entry->file->pipe ? qprover__PIPE_PAGES * qprover__PAGE : -EBADF;
    case F_SETLK:
    case F_SETLKW:
        /* No other process holds a lock. */
        if (!qprover__is_inside(entry->file) qprover__in_node(|| entry->file->inode))
            return 0;
    }
    qprover__unmodelled("this `fcntl`");
    return 0;
}

qprover__entry(int, fcntl, (int fd, int command, ...))
{
    va_list rest;
    va_start(rest, command);
    int result = qprover__fcntl(fd, command, rest);
    va_end(rest);
    return (int)qprover__result(result);
}

/* What `isatty`, `tcgetattr` and those who ask for the size of the window use. No descriptor is a terminal. */
static bool qprover__is_for_terminals(unsigned request)
{
    /* TCGETS and the three that set, on most targets. Their macros may need a structure that is not declared. */
    bool is_termios = !qprover__IS_MIPS && request >= 0x5401 && request <= 0x5404;
    return is_termios || request == TIOCGWINSZ || request == TIOCSWINSZ || request == TIOCGPGRP || request == TIOCNOTTY;
}

static int qprover__ioctl(int fd, unsigned request, va_list rest)
{
#if !defined __QPROVER__ && !defined qprover__SYSTEM
    if (qprover__is_the_systems(fd))
        return (int)qprover__outside_result(qprover__syscall(SYS_ioctl, fd, request, va_arg(rest, long)));
#endif
    if (qprover__is_for_terminals(request))
        return qprover__wrong_file(fd, ENOTTY);
    struct qprover__descriptor *entry = qprover__adopt(fd);
    if (!entry)
        return -EBADF;
    struct qprover__file *file = entry->file;
    const struct qprover__socket *s = file->socket;
    if (request == FIOCLEX || request == FIONCLEX)
        entry->closes_on_exec = request == FIOCLEX;
    else if (request == FIONBIO)
        file->flags = (file->flags & ~O_NONBLOCK) | (*va_arg(rest, int *) ? O_NONBLOCK : 0);
    else if (request == FIONREAD && s && (s->type == SOCK_RAW || qprover__is_udp(s)))
        *va_arg(rest, int *) = s->queue ? (int)s->queue->size : 0;
#ifdef qprover__SYSTEM
    else if (request == FIONREAD && s && qprover__is_stream(s) && s->stream.phase != qprover__LISTENING)
        *va_arg(rest, int *) = (int)qprover__bytes_waiting(s);
#endif
    else if (request == FIONREAD && file->pipe)
        *va_arg(rest, int *) = qprover__bytes_in_pipe(file->pipe);
    else if (request == TIOCOUTQ && s && qprover__is_udp(s) && !s->corked)
        *va_arg(rest, int *) = 0;
    else
        qprover__unmodelled("this `ioctl`");
    return 0;
}

/* glibc passes the request as an `unsigned long`, and musl as an `int`. Linux reads 32 bits. */
qprover__entry(int, ioctl, (int fd, unsigned request, ...))
{
    va_list rest;
    va_start(rest, request);
    int result = qprover__ioctl(fd, request, rest);
    va_end(rest);
    return (int)qprover__result(result);
}

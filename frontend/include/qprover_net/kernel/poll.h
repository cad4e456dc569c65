/* ---- poll and select ---- */

/* The events that a descriptor is ready for, or POLLNVAL. */
static unsigned qprover__events_of(int fd)
{
    struct qprover__file *file = qprover__file_of(fd);
    if (qprover__is_inside(file))
        return file->operations->poll(file);
    if (qprover__is_open(fd))
        qprover__unmodelled("waiting for a file or a standard stream");
    return POLLNVAL;
}

static int qprover__poll(struct pollfd *fds, nfds_t count, qprover__time *left)
{
    if (count > qprover__MOST_DESCRIPTORS)
        qprover__unmodelled("a `poll` of more than 1024 descriptors");
    for (;;) {
        int ready = 0;
        for (nfds_t i = 0; i < count; i++) {
            unsigned wanted = (unsigned short)fds[i].events | POLLERR | POLLHUP | POLLNVAL;
            fds[i].revents = fds[i].fd < 0 ? 0 : (short)(wanted & qprover__events_of(fds[i].fd));
            ready += fds[i].revents != 0;
        }
        if (ready)
            return ready;
        int error = qprover__wait(left);
        if (error)
            return error == -EAGAIN ? 0 : error;
    }
}

/* Counts the members of a set that have one of these events. If `prunes`, it removes the others, and whatever else
 * is in the words that it reads. An `fd_set` is an array of `long` in every C library for Linux. */
static int qprover__scan_set(int count, fd_set *set, unsigned events, bool prunes)
{
    enum { bits = 8 * sizeof(long), smallest_table = 64 };
    unsigned long *words = (unsigned long *)set;
    int ready = 0;
    for (int first = 0; set && first < count; first += bits, words++) {
        unsigned long kept = 0, rest = *words;
        for (int fd = first; rest && fd < count; fd++, rest >>= 1) {
            unsigned found = rest & 1 ? qprover__events_of(fd) : 0;
            if ((found & POLLNVAL) && fd >= smallest_table)
                qprover__unmodelled("a closed descriptor from 64 up in `select`, which Linux may overlook,");
            if (found & POLLNVAL)
                return -EBADF;
            if (found & events) {
                kept |= 1ul << (fd - first);
                ready++;
            }
        }
        if (prunes)
            *words = kept;
    }
    return ready;
}

static int qprover__scan_sets(int count, fd_set *readers, fd_set *writers, fd_set *errors, bool prunes)
{
    int readable = qprover__scan_set(count, readers, EPOLLIN | EPOLLHUP | EPOLLERR, prunes);
    int writable = qprover__scan_set(count, writers, EPOLLOUT | EPOLLERR, prunes);
    int urgent = qprover__scan_set(count, errors, EPOLLPRI, prunes);
    return readable < 0 || writable < 0 || urgent < 0 ? -EBADF : readable + writable + urgent;
}

static int qprover__select(int count, fd_set *readers, fd_set *writers, fd_set *errors, qprover__time *left)
{
    if (count < 0)
        return -EINVAL;
    if ((readers && (readers == writers || readers == errors)) || (writers && writers == errors))
        qprover__unmodelled("a `select` that is given one set twice");
    count = count < FD_SETSIZE ? count : FD_SETSIZE;
    int status;
    do
        status = qprover__scan_sets(count, readers, writers, errors, false);
    while (!status && !(status = qprover__wait(left)));
    return status > 0 || status == -EAGAIN ? qprover__scan_sets(count, readers, writers, errors, true) : status;
}

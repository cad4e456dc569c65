/* ---- Sending ---- */

void qprover_net_reply(const void *data, size_t size)
{
    if (!qprover__sender)
        qprover__unmodelled("a reply from outside `qprover_net_peer`");
    if (coin(QPROVER_NET_LOSS))
        return;
    long due = (long)(QPROVER_NET_RTT_MS) * 1000;
    if (due < 0)
        qprover__unmodelled("a negative QPROVER_NET_RTT_MS");
    struct qprover__datagram *d = malloc(sizeof *d + size), **place = &qprover__sender->queue;
    while (*place && (*place)->due <= due)
        place = &(*place)->next;
    d->next = *place;
    d->due = due;
    d->from = qprover__receiver;
    d->size = size;
    memcpy(d->data, data, size);
    *place = d;
}

static ssize_t qprover__send(int fd, const void *data, size_t size, const struct sockaddr *to, socklen_t length)
{
    struct qprover__socket *s = qprover__find(fd);
    if (!s)
        return qprover__fail(EBADF);
    if (size > qprover__LARGEST)
        return qprover__fail(EMSGSIZE);
    if (!to && !s->remote.any.sa_family)
        return qprover__fail(EDESTADDRREQ);
    if (!to)
        qprover__receiver = s->remote;
    else if (qprover__take_address(&qprover__receiver, to, length))
        return -1;
    qprover__sender = s;
    if (!coin(QPROVER_NET_LOSS))
        qprover_net_peer(data, size, &qprover__receiver.any);
    qprover__sender = NULL;
    return size;
}

ssize_t sendto(int fd, const void *data, size_t size, int flags, const struct sockaddr *to, socklen_t length)
{
    (void)flags;
    return qprover__send(fd, data, size, to, length);
}

ssize_t send(int fd, const void *data, size_t size, int flags)
{
    (void)flags;
    return qprover__send(fd, data, size, NULL, 0);
}

ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
    size_t size = 0;
    (void)flags;
    for (size_t i = 0; i < message->msg_iovlen; i++)
        size += message->msg_iov[i].iov_len;
    char *data = malloc(size + 1), *end = data;
    for (size_t i = 0; i < message->msg_iovlen; i++) {
        memcpy(end, message->msg_iov[i].iov_base, message->msg_iov[i].iov_len);
        end += message->msg_iov[i].iov_len;
    }
    ssize_t result = qprover__send(fd, data, size, message->msg_name, message->msg_namelen);
    free(data);
    return result;
}

ssize_t write(int fd, const void *data, size_t size)
{
    if (qprover__find(fd))
        return qprover__send(fd, data, size, NULL, 0);
    if (fd == STDOUT_FILENO || fd == STDERR_FILENO)
        return qprover__system((ssize_t)size, SYS_write, fd, data, size);
    return qprover__file(write, fd, data, size);
}

/* ---- Receiving ---- */

/* The next datagram, which stays in the queue. Without one, `errno` says why. */
static struct qprover__datagram *qprover__await(struct qprover__socket *s, int flags)
{
    if (!s || (flags & MSG_ERRQUEUE))
        return qprover__fail(s ? EAGAIN : EBADF), NULL;
    long left = s->nonblocking || (flags & MSG_DONTWAIT) ? 0 : s->timeout ? s->timeout : qprover__FOREVER;
    while (!qprover__readable(s)) {
        if (!left)
            return qprover__fail(EAGAIN), NULL;
        if (qprover__wait(&left, !s->timeout))
            return qprover__fail(EINTR), NULL;
    }
    return s->queue;
}

/* Returns what a call that copied `copied` bytes of the next datagram returns. */
static ssize_t qprover__deliver(struct qprover__socket *s, size_t copied, int flags, void *from, socklen_t *room)
{
    size_t result = flags & MSG_TRUNC ? s->queue->size : copied;
    if (from)
        qprover__give_address(from, room, &s->queue->from);
    if (!(flags & MSG_PEEK))
        qprover__drop_first(s);
    return result;
}

static ssize_t qprover__receive(int fd, void *buffer, size_t size, int flags, void *from, socklen_t *room)
{
    struct qprover__socket *s = qprover__find(fd);
    struct qprover__datagram *d = qprover__await(s, flags);
    if (!d)
        return -1;
    size_t copied = d->size < size ? d->size : size;
    memcpy(buffer, d->data, copied);
    return qprover__deliver(s, copied, flags, from, room);
}

ssize_t recvfrom(int fd, void *buffer, size_t size, int flags, struct sockaddr *from, socklen_t *room)
{
    return qprover__receive(fd, buffer, size, flags, from, room);
}

ssize_t recv(int fd, void *buffer, size_t size, int flags)
{
    return qprover__receive(fd, buffer, size, flags, NULL, NULL);
}

ssize_t recvmsg(int fd, struct msghdr *message, int flags)
{
    struct qprover__socket *s = qprover__find(fd);
    struct qprover__datagram *d = qprover__await(s, flags);
    size_t copied = 0;
    if (!d)
        return -1;
    for (size_t i = 0; i < message->msg_iovlen; i++) {
        size_t room = message->msg_iov[i].iov_len, part = d->size - copied < room ? d->size - copied : room;
        memcpy(message->msg_iov[i].iov_base, d->data + copied, part);
        copied += part;
    }
    message->msg_controllen = 0;
    message->msg_flags = copied < d->size ? MSG_TRUNC : 0;
    return qprover__deliver(s, copied, flags, message->msg_name, &message->msg_namelen);
}

ssize_t read(int fd, void *buffer, size_t size)
{
    if (qprover__find(fd))
        return qprover__receive(fd, buffer, size, 0, NULL, NULL);
    return qprover__file(read, fd, buffer, size);
}

/* ---- Waiting for several sockets ---- */

/* A socket is always ready for writing. */
static int qprover__events(int fd)
{
    struct qprover__socket *s = qprover__find(fd);
    if (!s)
        qprover__unmodelled("waiting for what is not a socket");
    return POLLOUT | POLLWRNORM | (qprover__readable(s) ? POLLIN | POLLRDNORM : 0);
}

int poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
    for (long left = timeout_ms < 0 ? qprover__FOREVER : timeout_ms * 1000L;;) {
        int ready = 0;
        for (nfds_t i = 0; i < count; i++) {
            fds[i].revents = fds[i].fd < 0 ? 0 : fds[i].events & qprover__events(fds[i].fd);
            ready += fds[i].revents != 0;
        }
        if (ready || !left)
            return ready;
        if (qprover__wait(&left, false))
            return qprover__fail(EINTR);
    }
}

/* Counts the members of the set that have the event. If `prune`, it removes the others. */
static int qprover__select(int count, fd_set *set, int event, bool prune)
{
    int ready = 0;
    for (int fd = 0; set && fd < count; fd++) {
        if (fd % NFDBITS == 0 && !__FDS_BITS(set)[fd / NFDBITS])
            fd += NFDBITS - 1;
        else if (FD_ISSET(fd, set) && (qprover__events(fd) & event))
            ready++;
        else if (prune)
            FD_CLR(fd, set);
    }
    return ready;
}

int select(int count, fd_set *readers, fd_set *writers, fd_set *errors, struct timeval *timeout)
{
    long left = timeout ? qprover__from_timeval(*timeout) : qprover__FOREVER;
    if (count < 0 || (timeout && left < 0))
        return qprover__fail(EINVAL);
    count = count < FD_SETSIZE ? count : FD_SETSIZE;
    while (left && !qprover__select(count, readers, POLLIN, false)
           && !qprover__select(count, writers, POLLOUT, false)) {
        bool interrupted = qprover__wait(&left, false);
        if (timeout)
            *timeout = qprover__timeval(left);
        if (interrupted)
            return qprover__fail(EINTR);
    }
    qprover__select(count, errors, POLLPRI, true);
    return qprover__select(count, readers, POLLIN, true) + qprover__select(count, writers, POLLOUT, true);
}

#endif

/* ---- Sockets ---- */

static socklen_t qprover__length(const union qprover__address *address)
{
    return address->any.sa_family == AF_INET6 ? sizeof address->v6 : sizeof address->v4;
}

static int qprover__take_address(union qprover__address *to, const struct sockaddr *from, socklen_t size)
{
    if (size < sizeof to->v4)
        return qprover__fail(EINVAL);
    memset(to, 0, sizeof *to);
    memcpy(to, from, size < sizeof *to ? size : sizeof *to);
    return 0;
}

static int qprover__give_address(void *to, socklen_t *room, const union qprover__address *from)
{
    socklen_t size = qprover__length(from);
    memcpy(to, from, size < *room ? size : *room);
    *room = size;
    return 0;
}

static void qprover__drop_first(struct qprover__socket *s)
{
    struct qprover__datagram *first = s->queue;
    s->queue = first->next;
    free(first);
}

static bool qprover__readable(const struct qprover__socket *s) { return s->queue && !s->queue->due; }

int socket(int family, int type, int protocol)
{
    int kind = type & ~(SOCK_NONBLOCK | SOCK_CLOEXEC), index = 0;
    (void)protocol;
    if ((family != AF_INET && family != AF_INET6) || (kind != SOCK_DGRAM && kind != SOCK_RAW))
        qprover__unmodelled("a socket that is not for IP datagrams");
    while (qprover__sockets[index].family)
        if (++index == qprover__SOCKETS)
            qprover__unmodelled("a ninth open socket");
    qprover__sockets[index].family = family;
    qprover__sockets[index].nonblocking = type & SOCK_NONBLOCK;
    return qprover__FIRST + index;
}

int close(int fd)
{
    struct qprover__socket *s = qprover__find(fd);
    if (!s)
        return qprover__system(0, SYS_close, fd);
    while (s->queue)
        qprover__drop_first(s);
    memset(s, 0, sizeof *s);
    return 0;
}

int bind(int fd, const struct sockaddr *address, socklen_t size)
{
    struct qprover__socket *s = qprover__find(fd);
    return s ? qprover__take_address(&s->local, address, size) : qprover__fail(EBADF);
}

int connect(int fd, const struct sockaddr *address, socklen_t size)
{
    struct qprover__socket *s = qprover__find(fd);
    return s ? qprover__take_address(&s->remote, address, size) : qprover__fail(EBADF);
}

/* A socket that is not bound has the wildcard address and port 0. */
int getsockname(int fd, struct sockaddr *address, socklen_t *room)
{
    struct qprover__socket *s = qprover__find(fd);
    if (!s)
        return qprover__fail(EBADF);
    union qprover__address local = s->local;
    local.any.sa_family = s->family;
    return qprover__give_address(address, room, &local);
}

int getpeername(int fd, struct sockaddr *address, socklen_t *room)
{
    struct qprover__socket *s = qprover__find(fd);
    if (!s || !s->remote.any.sa_family)
        return qprover__fail(s ? ENOTCONN : EBADF);
    return qprover__give_address(address, room, &s->remote);
}

/* Every option is accepted, and SO_RCVTIMEO has an effect. */
int setsockopt(int fd, int level, int name, const void *value, socklen_t size)
{
    struct qprover__socket *s = qprover__find(fd);
    if (!s)
        return qprover__fail(EBADF);
    if (level == SOL_SOCKET && name == SO_RCVTIMEO) {
        if (size < sizeof(struct timeval))
            return qprover__fail(EINVAL);
        s->timeout = qprover__from_timeval(*(const struct timeval *)value);
        if (s->timeout < 0)
            qprover__unmodelled("a negative SO_RCVTIMEO");
    }
    return 0;
}

int fcntl(int fd, int command, ...)
{
    struct qprover__socket *s = qprover__find(fd);
    int result = 0;
    va_list rest;
    va_start(rest, command);
    if (!s)
        result = qprover__system(0, SYS_fcntl, fd, command, va_arg(rest, long));
    else if (command == F_GETFL)
        result = O_RDWR | (s->nonblocking ? O_NONBLOCK : 0);
    else if (command == F_SETFL)
        s->nonblocking = va_arg(rest, int) & O_NONBLOCK;
    else if (command != F_GETFD && command != F_SETFD)
        qprover__unmodelled("this `fcntl` on a socket");
    va_end(rest);
    return result;
}

int ioctl(int fd, unsigned long request, ...)
{
    struct qprover__socket *s = qprover__find(fd);
    int result = 0;
    va_list rest;
    va_start(rest, request);
    if (!s)
        result = qprover__system(qprover__fail(ENOTTY), SYS_ioctl, fd, request, va_arg(rest, long));
    else if (request == FIONBIO)
        s->nonblocking = *va_arg(rest, int *);
    else if (request == FIONREAD)
        *va_arg(rest, int *) = qprover__readable(s) ? s->queue->size : 0;
    else
        result = qprover__fail(ENOTTY);
    va_end(rest);
    return result;
}

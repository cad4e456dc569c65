/* ---- Sockets ---- */

qprover__entry(int, socket, (int family, int type, int protocol))
{
    return (int)qprover__result(qprover__open_socket(family, type, protocol));
}

qprover__entry(int, bind, (int fd, const void *address, socklen_t length))
{
    struct qprover__socket *s = qprover__socket_of(fd);
    return (int)qprover__result(s ? qprover__bind(s, address, length) : qprover__not_a_socket(fd));
}

/* Here alone Linux looks at the length before it asks whether the file is a socket. */
static int qprover__connect_to(int fd, const void *address, socklen_t length)
{
    struct qprover__socket *s = qprover__socket_of(fd);
    return s ? qprover__connect(s, address, length)
             : qprover__wrong_file(fd, qprover__is_too_long(length) ? EINVAL : ENOTSOCK);
}

qprover__entry(int, connect, (int fd, const void *address, socklen_t length))
{
    qprover__return_restarting(qprover__connect_to(fd, address, length));
}

qprover__entry(int, getsockname, (int fd, void *address, socklen_t *room))
{
    const struct qprover__socket *s = qprover__socket_of(fd);
    if (!s)
        return (int)qprover__result(qprover__not_a_socket(fd));
    if (!qprover__IS_NODE)
        qprover__assume("the host has the address QPROVER_NET_ADDRESS, and counts its ephemeral ports from 32768");
    qprover__reveal_port(s);
    return (int)qprover__result(qprover__give_address(address, room, s->family, s->local));
}

qprover__entry(int, getpeername, (int fd, void *address, socklen_t *room))
{
    const struct qprover__socket *s = qprover__socket_of(fd);
    if (!s || !s->remote.port qprover__in_node(|| qprover__lacks_peer(s)))
        return (int)qprover__result(s ? -ENOTCONN : qprover__not_a_socket(fd));
    return (int)qprover__result(qprover__give_address(address, room, s->family, s->remote));
}

qprover__entry(int, shutdown, (int fd, int how))
{
    struct qprover__socket *s = qprover__socket_of(fd);
    return (int)qprover__result(s ? qprover__shutdown(s, how) : qprover__not_a_socket(fd));
}

qprover__entry(int, listen, (int fd, int backlog))
{
    struct qprover__socket *s = qprover__socket_of(fd);
    (void)backlog;
    if (!s)
        return (int)qprover__result(qprover__not_a_socket(fd));
    qprover__if_stream(s, (int)qprover__result(qprover__listen(s)));
    return (int)qprover__result(-EOPNOTSUPP);
}

static int qprover__accept_on(int fd, void *address, socklen_t *room, int flags)
{
    struct qprover__socket *s = qprover__socket_of(fd);
    (void)address, (void)room;
    if (flags & ~(SOCK_NONBLOCK | SOCK_CLOEXEC))
        return qprover__wrong_file(fd, EINVAL);
    if (!s)
        return qprover__not_a_socket(fd);
    qprover__if_stream(s, qprover__accept(s, address, room, flags));
    return -EOPNOTSUPP;
}

qprover__entry(int, accept4, (int fd, void *address, socklen_t *room, int flags))
{
    qprover__return_restarting(qprover__accept_on(fd, address, room, flags));
}

qprover__entry(int, accept, (int fd, void *address, socklen_t *room))
{
    return qprover__libc_accept4(fd, address, room, 0);
}

/* What is used is noted here, since this function is small enough to be analysed anew for each caller's constants. */
qprover__entry(int, setsockopt, (int fd, int level, int name, const void *value, socklen_t size))
{
    struct qprover__socket *s = qprover__socket_of(fd);
    if (qprover__is_stamp_option(level, name))
        qprover__uses.stamps = true;
    if (level == IPPROTO_UDP)
        qprover__uses.corking = true;
    return (int)qprover__result(s ? qprover__set_option(s, level, name, value, size) : qprover__not_a_socket(fd));
}

qprover__entry(int, getsockopt, (int fd, int level, int name, void *value, socklen_t *room))
{
    struct qprover__socket *s = qprover__socket_of(fd);
    return (int)qprover__result(s ? qprover__get_option(s, level, name, value, room) : qprover__not_a_socket(fd));
}

static ssize_t qprover__sendto(int fd, const struct qprover__message *message, int flags)
{
    struct qprover__socket *s = qprover__socket_of(fd);
    return s ? qprover__send(s, message, flags) : qprover__not_a_socket(fd);
}

qprover__entry(ssize_t, sendto, (int fd, const void *data, size_t size, int flags, const void *to, socklen_t length))
{
    struct qprover__message message = {.data = data, .size = size, .name = to, .name_length = length};
    qprover__return_restarting(qprover__sendto(fd, &message, flags));
}

qprover__entry(ssize_t, send, (int fd, const void *data, size_t size, int flags))
{
    return qprover__libc_sendto(fd, data, size, flags, NULL, 0);
}

/* The bytes in the vector of a message, or an error. */
static ssize_t qprover__check_message(int fd, const struct msghdr *message)
{
    if (!qprover__socket_of(fd))
        return qprover__not_a_socket(fd);
    if (message->msg_name && (int)message->msg_namelen < 0)
        return -EINVAL;
    if ((size_t)message->msg_iovlen > qprover__MOST_PARTS)
        return -EMSGSIZE;
    return qprover__total(message->msg_iov, (size_t)message->msg_iovlen);
}

static ssize_t qprover__sendmsg(int fd, const struct msghdr *given, int flags)
{
    ssize_t total = qprover__check_message(fd, given);
    if (total < 0)
        return total;
    void *whole = qprover__gather(given->msg_iov, (size_t)given->msg_iovlen, (size_t)total);
    struct qprover__message message = {
        .data = whole,
        .size = (size_t)total,
        .name = given->msg_namelen ? given->msg_name : NULL,
        .name_length = (socklen_t)qprover__least(given->msg_namelen, sizeof(struct sockaddr_storage)),
        .control = given->msg_control,
        .control_size = given->msg_controllen,
    };
    ssize_t result = qprover__send(qprover__socket_of(fd), &message, flags);
    free(whole);
    return result;
}

qprover__entry(ssize_t, sendmsg, (int fd, const struct msghdr *message, int flags))
{
    qprover__return_restarting(qprover__sendmsg(fd, message, flags));
}

/* An error after the first message is lost. */
qprover__entry(int, sendmmsg, (int fd, struct qprover__mmsghdr *messages, unsigned count, int flags))
{
    ssize_t result = qprover__socket_of(fd) ? 0 : qprover__not_a_socket(fd);
    unsigned sent = 0;
    if (!result && qprover__is_stream(qprover__socket_of(fd)))
        qprover__unmodelled("`sendmmsg` on a stream");
    while (sent < count && sent < qprover__MOST_PARTS
           && (result = qprover__sendmsg(fd, &messages[sent].message, flags)) >= 0)
        messages[sent++].size = (unsigned)result;
    return sent ? (int)sent : (int)qprover__result(result);
}

static ssize_t qprover__recvfrom(int fd, void *buffer, size_t size, int flags, void *from, socklen_t *room)
{
    struct qprover__socket *s = qprover__socket_of(fd);
    return s ? qprover__receive(s, buffer, size, flags, from, room) : qprover__not_a_socket(fd);
}

qprover__entry(ssize_t, recvfrom, (int fd, void *buffer, size_t size, int flags, void *from, socklen_t *room))
{
    qprover__return_restarting(qprover__recvfrom(fd, buffer, size, flags, from, room));
}

qprover__entry(ssize_t, recv, (int fd, void *buffer, size_t size, int flags))
{
    return qprover__libc_recvfrom(fd, buffer, size, flags, NULL, NULL);
}

static ssize_t qprover__recvmsg(int fd, struct msghdr *message, int flags)
{
    ssize_t total = qprover__check_message(fd, message);
    if (total < 0)
        return total;
    struct qprover__socket *s = qprover__socket_of(fd);
    qprover__if_stream(s, qprover__receive_parts(s, message, (size_t)total, flags));
    return qprover__receive_message(s, message, flags);
}

qprover__entry(ssize_t, recvmsg, (int fd, struct msghdr *message, int flags))
{
    qprover__return_restarting(qprover__recvmsg(fd, message, flags));
}

/* As in Linux, the time-out is looked at just after each message, and an error after the first message is left for
 * the next call. */
static int qprover__recvmmsg(int fd, struct qprover__mmsghdr *messages, unsigned count, int flags,
                             struct timespec *timeout)
{
    struct qprover__socket *s = qprover__socket_of(fd);
    if (timeout && !qprover__is_timespec(timeout))
        return -EINVAL;
    if (!s)
        return qprover__not_a_socket(fd);
    if (qprover__is_stream(s))
        qprover__unmodelled("`recvmmsg` on a stream");
    if (s->error && !(flags & MSG_ERRQUEUE))
        return qprover__take_error(s);
    qprover__time end =
        timeout ? (qprover__time)(qprover__now() + (unsigned long long)qprover__from_timespec(timeout)) : 0;
    int received = 0;
    for (bool has_time = true; has_time && (unsigned)received < count; received++) {
        ssize_t result = qprover__recvmsg(fd, &messages[received].message, flags);
        if (result < 0 && !received)
            return (int)result;
        if (result == -EINTR || result == -qprover__ERESTART)
            qprover__unmodelled("a signal between two messages of `recvmmsg`");
        if (result < 0) {
            s->error = result == -EAGAIN ? 0 : (int)-result;
            break;
        }
        messages[received].size = (unsigned)result;
        if (flags & qprover__MSG_WAITFORONE)
            flags |= MSG_DONTWAIT;
        if (timeout) {
            has_time = qprover__until(end) > 0;
            qprover__to_timespec(timeout, has_time ? (unsigned long long)qprover__until(end) : 0);
        }
    }
    return received;
}

qprover__entry(int, recvmmsg,
               (int fd, struct qprover__mmsghdr *messages, unsigned count, int flags, struct timespec *timeout))
{
    qprover__return_restarting(qprover__recvmmsg(fd, messages, count, flags, timeout));
}

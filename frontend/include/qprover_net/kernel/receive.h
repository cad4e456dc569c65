/* ---- Receiving a datagram ---- */

/* Returns 1 once the socket's queue has a datagram, and 0 if the socket is shut down. */
static int qprover__await_datagram(struct qprover__socket *s, int flags)
{
    if ((flags & MSG_OOB) && !qprover__is_udp(s))
        return -EOPNOTSUPP;
    if (flags & MSG_ERRQUEUE)
        return -EAGAIN;
    qprover__time left = (s->file->flags & O_NONBLOCK) || (flags & MSG_DONTWAIT) ? 0 : s->options->receive_timeout;
    for (;;) {
        if (s->error)
            return qprover__take_error(s);
        if (s->queue)
            return 1;
        if (left && s->is_shut_for_reading)
            return 0;
        int error = qprover__wait(&left);
        if (error)
            return error == -EINTR && left == qprover__FOREVER ? -qprover__ERESTART : error;
    }
}

static void qprover__dequeue(struct qprover__socket *s) { qprover__free_packet(qprover__take_first(&s->queue)); }

/* Ends a call that has copied so many bytes of the first datagram. */
static ssize_t qprover__finish_receiving(struct qprover__socket *s, size_t copied, int flags, void *from,
                                         socklen_t *room)
{
    size_t result = flags & MSG_TRUNC ? s->queue->size : copied;
    int error = from ? qprover__give_address(from, room, s->family, s->queue->header.from) : 0;
    if (!(flags & MSG_PEEK))
        qprover__dequeue(s);
    return error ? error : (ssize_t)result;
}

static ssize_t qprover__receive(struct qprover__socket *s, void *buffer, size_t size, int flags, void *from,
                                socklen_t *room)
{
    qprover__if_stream(s, qprover__receive_bytes(s, buffer, size, flags, from ? room : NULL));
    int status = qprover__await_datagram(s, flags);
    if (!status && from) {
        if ((int)*room < 0)
            return -EINVAL;
        *room = 0;
    }
    if (status <= 0)
        return status;
    size_t copied = qprover__least(size, s->queue->size);
    qprover__copy(buffer, s->queue->data, copied);
    return qprover__finish_receiving(s, copied, flags, from, room);
}

/* Spreads bytes over the parts of a vector. Returns how many had room. */
static size_t qprover__scatter(const struct iovec *parts, size_t count, const unsigned char *data, size_t size)
{
    size_t copied = 0;
    for (size_t i = 0; i < count && copied < size; i++) {
        size_t part = qprover__least(parts[i].iov_len, size - copied);
        qprover__copy(parts[i].iov_base, data + copied, part);
        copied += part;
    }
    return copied;
}

static ssize_t qprover__receive_message(struct qprover__socket *s, struct msghdr *message, int flags)
{
    int status = qprover__await_datagram(s, flags);
    if (status < 0)
        return status;
    message->msg_flags = flags & MSG_CMSG_CLOEXEC;
    if (!status) {
        message->msg_controllen = 0;
        if (message->msg_name)
            message->msg_namelen = 0;
        return 0;
    }
    const struct qprover__packet *packet = s->queue;
    size_t copied = qprover__scatter(message->msg_iov, message->msg_iovlen, packet->data, packet->size);
    if (copied < packet->size)
        message->msg_flags |= MSG_TRUNC;
    qprover__give_ancillary(s, packet, message);
    return qprover__finish_receiving(s, copied, flags, message->msg_name, &message->msg_namelen);
}

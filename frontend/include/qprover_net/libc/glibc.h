/* ---- Other names that glibc's headers give these functions ---- */

#ifdef __GLIBC__

/* For _FILE_OFFSET_BITS=64. */
qprover__alias(open64, qprover__libc_open)
qprover__alias(openat64, qprover__libc_openat)
qprover__alias(creat64, qprover__libc_creat)
qprover__alias(fcntl64, qprover__libc_fcntl)

/* For _FORTIFY_SOURCE, which adds the size of the buffer. */

static void qprover__fortify(size_t size, size_t room)
{
    if (size > room)
        abort();
}

qprover__entry(ssize_t, __read_chk, (int fd, void *buffer, size_t size, size_t room))
{
    qprover__fortify(size, room);
    return read(fd, buffer, size);
}

qprover__entry(ssize_t, __recv_chk, (int fd, void *buffer, size_t size, size_t room, int flags))
{
    qprover__fortify(size, room);
    return recv(fd, buffer, size, flags);
}

qprover__entry(ssize_t, __recvfrom_chk,
               (int fd, void *buffer, size_t size, size_t room, int flags, void *from, socklen_t *length))
{
    qprover__fortify(size, room);
    return recvfrom(fd, buffer, size, flags, (struct sockaddr *)from, length);
}

qprover__entry(int, __poll_chk, (struct pollfd *fds, nfds_t count, int timeout, size_t room))
{
    qprover__fortify(count, room / sizeof *fds);
    return poll(fds, count, timeout);
}

qprover__entry(int, __ppoll_chk,
               (struct pollfd *fds, nfds_t count, const struct timespec *timeout, const sigset_t *mask, size_t room))
{
    qprover__fortify(count, room / sizeof *fds);
    return qprover__libc_ppoll(fds, count, timeout, mask);
}

qprover__entry(int, __vdprintf_chk, (int fd, int level, const char *format, va_list arguments))
{
    return (void)level, qprover__libc_vdprintf(fd, format, arguments);
}

qprover__entry(int, __dprintf_chk, (int fd, int level, const char *format, ...))
{
    va_list rest;
    va_start(rest, format);
    int result = qprover__libc___vdprintf_chk(fd, level, format, rest);
    va_end(rest);
    return result;
}

#ifdef __QPROVER__
/* CMSG_NXTHDR. */
qprover__entry(struct cmsghdr *, __cmsg_nxthdr, (const struct msghdr *message, struct cmsghdr *item))
{
    size_t room = message->msg_controllen - (size_t)((char *)item - (char *)message->msg_control);
    if (item->cmsg_len < sizeof *item || item->cmsg_len > room || CMSG_ALIGN(item->cmsg_len) + sizeof *item > room)
        return NULL;
    return (struct cmsghdr *)((char *)item + CMSG_ALIGN(item->cmsg_len));
}
#endif

#endif

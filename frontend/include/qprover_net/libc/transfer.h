/* ---- Reading and writing any descriptor ---- */

enum { qprover__MOST_PARTS = 1024 };

static bool qprover__forbids(int fd, const struct qprover__file *file, int access)
{
    return file ? (file->flags & O_ACCMODE) == (access == O_RDONLY ? O_WRONLY : O_RDONLY) : !qprover__is_open(fd);
}

static ssize_t qprover__read(int fd, void *buffer, size_t size)
{
    struct qprover__file *file = qprover__file_of(fd);
    if (qprover__forbids(fd, file, O_RDONLY))
        return -EBADF;
    if ((ssize_t)size < 0)
        qprover__unmodelled("a read of more than SSIZE_MAX bytes");
    return qprover__is_inside(file) ? file->operations->read(file, buffer, size)
                                    : qprover__read_outside(fd, file, buffer, size);
}

static ssize_t qprover__write(int fd, const void *data, size_t size)
{
    struct qprover__file *file = qprover__file_of(fd);
    if (qprover__forbids(fd, file, O_WRONLY))
        return -EBADF;
    if ((ssize_t)size < 0)
        qprover__unmodelled("a write of more than SSIZE_MAX bytes");
    return qprover__is_inside(file) ? file->operations->write(file, data, size)
                                    : qprover__write_outside(fd, file, data, size);
}

qprover__entry(ssize_t, read, (int fd, void *buffer, size_t size))
{
    qprover__return_restarting(qprover__read(fd, buffer, size));
}

qprover__entry(ssize_t, write, (int fd, const void *data, size_t size))
{
    qprover__return_restarting(qprover__write(fd, data, size));
}

qprover__entry(int, eventfd_read, (int fd, uint64_t *count))
{
    return qprover__libc_read(fd, count, sizeof *count) == sizeof *count ? 0 : -1;
}

qprover__entry(int, eventfd_write, (int fd, uint64_t count))
{
    return qprover__libc_write(fd, &count, sizeof count) == sizeof count ? 0 : -1;
}

/* The bytes in a vector, or -EINVAL. */
static ssize_t qprover__total(const struct iovec *parts, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if ((ssize_t)parts[i].iov_len < 0)
            return -EINVAL;
        if (parts[i].iov_len > INT32_MAX - total)
            qprover__unmodelled("a vector of 2 GiB");
        total += parts[i].iov_len;
    }
    return (ssize_t)total;
}

/* The bytes of a vector in one piece, which the caller frees. */
static void *qprover__gather(const struct iovec *parts, size_t count, size_t total)
{
    char *whole = qprover__new_bytes(total);
    size_t copied = 0;
    for (size_t i = 0; i < count; i++) {
        qprover__copy(whole + copied, parts[i].iov_base, parts[i].iov_len);
        copied += parts[i].iov_len;
    }
    return whole;
}

/* The bytes that `readv` or `writev` is to move, or an error. */
static ssize_t qprover__check_vector(int fd, int access, const struct iovec *parts, int count)
{
    const struct qprover__file *file = qprover__file_of(fd);
    if (qprover__forbids(fd, file, access))
        return -EBADF;
    if (qprover__is_inside(file) && !file->socket && !file->pipe qprover__in_node(&& !file->inode))
        qprover__unmodelled("`readv` or `writev` on an eventfd, a timerfd or an epoll instance");
    return count < 0 || count > qprover__MOST_PARTS ? -EINVAL : qprover__total(parts, (size_t)count);
}

static ssize_t qprover__read_vector(int fd, const struct iovec *parts, int count)
{
    ssize_t total = qprover__check_vector(fd, O_RDONLY, parts, count);
    if (total <= 0)
        return total;
    unsigned char *whole = qprover__new_bytes((size_t)total);
    ssize_t result = qprover__read(fd, whole, (size_t)total);
    if (result > 0)
        qprover__scatter(parts, (size_t)count, whole, (size_t)result);
    free(whole);
    return result;
}

static ssize_t qprover__write_vector(int fd, const struct iovec *parts, int count)
{
    ssize_t total = qprover__check_vector(fd, O_WRONLY, parts, count);
    if (total <= 0)
        return total;
    void *whole = qprover__gather(parts, (size_t)count, (size_t)total);
    ssize_t result = qprover__write(fd, whole, (size_t)total);
    free(whole);
    return result;
}

qprover__entry(ssize_t, readv, (int fd, const struct iovec *parts, int count))
{
    qprover__return_restarting(qprover__read_vector(fd, parts, count));
}

qprover__entry(ssize_t, writev, (int fd, const struct iovec *parts, int count))
{
    qprover__return_restarting(qprover__write_vector(fd, parts, count));
}

/* The most text that the C library is sure to pass to one `write`. */
#ifdef __GLIBC__
enum { qprover__PRINTED_AT_ONCE = 1024 };
#else
enum { qprover__PRINTED_AT_ONCE = 80 };
#endif

qprover__entry(int, vdprintf, (int fd, const char *format, va_list arguments))
{
#ifdef __QPROVER__
    /* This text goes nowhere, so it need not be made. */
    if (qprover__is_console(fd))
        return __builtin_vprintf(format, arguments);
#endif
    va_list again;
    va_copy(again, arguments);
    int size = __builtin_vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (size <= 0)
        return qprover__is_open(fd) ? size : (int)qprover__result(-EBADF);
    if (size > qprover__PRINTED_AT_ONCE && qprover__is_inside(qprover__file_of(fd)))
        qprover__unmodelled("a `dprintf` that the C library may cut into several writes");
    char *text = qprover__new_bytes((size_t)size + 1);
    __builtin_vsnprintf(text, (size_t)size + 1, format, arguments);
    ssize_t written = 0, part = 1;
    while (written < size && (part = qprover__libc_write(fd, text + written, (size_t)(size - written))) > 0)
        written += part;
    free(text);
    return part > 0 ? size : -1;
}

qprover__entry(int, dprintf, (int fd, const char *format, ...))
{
    va_list rest;
    va_start(rest, format);
    int result = qprover__libc_vdprintf(fd, format, rest);
    va_end(rest);
    return result;
}

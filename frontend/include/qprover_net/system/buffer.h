/* ---- The buffers of stdio, which fill and empty when glibc's do ---- */

enum {
    qprover__BLOCK = 4096,
    /* glibc's flags, which its inline functions read. */
    qprover__NO_READS = 4,
    qprover__NO_WRITES = 8,
    qprover__AT_END = 0x10,
    qprover__IN_ERROR = 0x20
};

/* A FILE. */
struct qprover__stdio {
    int flags;
    /* With these null, glibc's inline functions call `__uflow` and `__overflow`. */
    char *pointers[7];
    struct qprover__stdio *next;
    /* It is null while it is empty. The bytes from `start` to `end` are yet to be read, or to be written. */
    unsigned char *buffer;
    size_t start, end;
    int fd;
    /* _IOFBF, _IOLBF or _IONBF. */
    int mode;
    bool is_writing, has_pushed;
    unsigned char pushed;
};

static struct qprover__stdio qprover__stdin = {.flags = qprover__NO_WRITES, .fd = STDIN_FILENO};
static struct qprover__stdio qprover__stdout = {.flags = qprover__NO_READS, .fd = STDOUT_FILENO};
static struct qprover__stdio qprover__stderr = {.flags = qprover__NO_READS, .fd = STDERR_FILENO};

__attribute__((__weak__)) FILE *stdin = (FILE *)&qprover__stdin;
__attribute__((__weak__)) FILE *stdout = (FILE *)&qprover__stdout;
__attribute__((__weak__)) FILE *stderr = (FILE *)&qprover__stderr;

/* Those that the program has opened, the newest first. */
static struct qprover__stdio *qprover__open_streams;

#define qprover__goes_nowhere(it) ((it) == &qprover__stdout || (it) == &qprover__stderr)

static void qprover__empty(struct qprover__stdio *it)
{
    free(it->buffer);
    it->buffer = NULL;
    it->start = it->end = 0;
}

static int qprover__stream_fails(struct qprover__stdio *it, int error)
{
    it->flags |= qprover__IN_ERROR;
    errno = error;
    return EOF;
}

/* Returns how many were written. */
static size_t qprover__write_out(struct qprover__stdio *it, const unsigned char *data, size_t size)
{
    size_t written = 0;
    while (written < size) {
        ssize_t part = qprover__libc_write(it->fd, data + written, size - written);
        if (part < 0) {
            it->flags |= qprover__IN_ERROR;
            break;
        }
        written += (size_t)part;
    }
    return written;
}

/* Writes what is buffered, which is dropped if that fails. */
static int qprover__flush_output(struct qprover__stdio *it)
{
    if (stdout != (FILE *)&qprover__stdout || stderr != (FILE *)&qprover__stderr)
        qprover__unmodelled("a program that assigns to `stdout` or `stderr`");
    if (!it->is_writing || !it->buffer)
        return 0;
    bool is_written = qprover__write_out(it, it->buffer, it->end) == it->end;
    qprover__empty(it);
    return is_written ? 0 : EOF;
}

static size_t qprover__unread(const struct qprover__stdio *it)
{
    return it->is_writing ? 0 : it->end - it->start + it->has_pushed;
}

/* Makes the descriptor's position that of the stream. Returns whether it has one, or need not move. */
static bool qprover__give_back_input(struct qprover__stdio *it)
{
    if (!qprover__unread(it))
        return true;
    if (qprover__seek(it->fd, -(off_t)qprover__unread(it), SEEK_CUR) < 0)
        return false;
    it->has_pushed = false;
    qprover__empty(it);
    return true;
}

static void qprover__buffer_output(struct qprover__stdio *it, const unsigned char *data, size_t size)
{
    if (size && !it->buffer)
        it->buffer = qprover__new_bytes(qprover__BLOCK);
    qprover__copy(it->buffer + it->end, data, size);
    it->end += size;
}

/* The buffer is filled and written, whole blocks then bypass it, and the rest stays. Before the first write, it has no
 * room. */
static size_t qprover__put_blocks(struct qprover__stdio *it, const unsigned char *data, size_t size, bool is_first)
{
    size_t done = is_first ? 0 : qprover__least(size, qprover__BLOCK - it->end);
    qprover__buffer_output(it, data, done);
    if (done == size || qprover__flush_output(it))
        return done;
    size_t direct = (size - done) / qprover__BLOCK * qprover__BLOCK;
    size_t written = qprover__write_out(it, data + done, direct);
    if (written < direct)
        return done + written;
    qprover__buffer_output(it, data + done + direct, size - done - direct);
    return size;
}

static size_t qprover__put_lines(struct qprover__stdio *it, const unsigned char *data, size_t size)
{
    size_t lines = 0, whole = 0;
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n')
            lines++, whole = i + 1;
    }
    const struct qprover__file *file = qprover__file_of(it->fd);
    if (lines > 1 && file && file->socket)
        qprover__unmodelled("several lines at once on a line-buffered socket, which the C library may cut anywhere,");
    if (whole && (qprover__put_blocks(it, data, whole, false) < whole || qprover__flush_output(it)))
        return 0;
    return whole + qprover__put_blocks(it, data + whole, size - whole, false);
}

/* Returns how many were taken. */
static size_t qprover__put_bytes(struct qprover__stdio *it, const void *data, size_t size)
{
    if (qprover__goes_nowhere(it) || !size)
        return qprover__show(data, size), size;
    if (it->flags & qprover__NO_WRITES)
        return qprover__stream_fails(it, EBADF), 0;
    if (!qprover__give_back_input(it))
        qprover__unmodelled("a write to a stream that has read ahead");
    bool is_first = !it->is_writing;
    it->is_writing = true;
    if (it->mode == _IONBF)
        return qprover__write_out(it, data, size);
    return it->mode == _IOLBF ? qprover__put_lines(it, data, size) : qprover__put_blocks(it, data, size, is_first);
}

/* Returns whether the stream can be read from. */
static bool qprover__start_reading(struct qprover__stdio *it)
{
    if (it->flags & qprover__NO_READS)
        return qprover__stream_fails(it, EBADF), false;
    if (it->is_writing && qprover__flush_output(it))
        return false;
    it->is_writing = false;
    return true;
}

/* One read of the descriptor. Returns 0 at the end, and for an error. */
static size_t qprover__read_in(struct qprover__stdio *it, unsigned char *buffer, size_t size)
{
    ssize_t count = it->flags & qprover__AT_END ? 0 : qprover__libc_read(it->fd, buffer, size);
    if (count <= 0)
        it->flags |= count ? qprover__IN_ERROR : qprover__AT_END;
    return count < 0 ? 0 : (size_t)count;
}

/* Returns whether the buffer, which is empty, has got bytes. */
static bool qprover__refill(struct qprover__stdio *it)
{
    size_t size = it->mode == _IONBF ? 1 : qprover__BLOCK;
    it->buffer = qprover__new_bytes(size);
    if (!(it->end = qprover__read_in(it, it->buffer, size)))
        qprover__empty(it);
    return it->end;
}

static void qprover__consume(struct qprover__stdio *it, size_t size)
{
    if ((it->start += size) == it->end)
        qprover__empty(it);
}

static int qprover__peek_byte(struct qprover__stdio *it)
{
    if (it->has_pushed)
        return it->pushed;
    return qprover__start_reading(it) && (it->buffer || qprover__refill(it)) ? it->buffer[it->start] : EOF;
}

/* The one that has been peeked at. */
static void qprover__skip_byte(struct qprover__stdio *it)
{
    if (it->has_pushed)
        it->has_pushed = false, it->pushed = 0;
    else
        qprover__consume(it, 1);
}

static int qprover__get_byte(struct qprover__stdio *it)
{
    int byte = qprover__peek_byte(it);
    if (byte != EOF)
        qprover__skip_byte(it);
    return byte;
}

/* Whole blocks bypass the buffer. */
static size_t qprover__get_bytes(struct qprover__stdio *it, unsigned char *buffer, size_t size)
{
    size_t done = 0, block = it->mode == _IONBF ? 1 : qprover__BLOCK;
    if (!size || !qprover__start_reading(it))
        return 0;
    if (it->has_pushed)
        buffer[done++] = (unsigned char)qprover__get_byte(it);
    for (size_t part = 1; part && done < size; done += part) {
        if (!it->buffer && size - done >= block) {
            part = qprover__read_in(it, buffer + done, (size - done) / block * block);
        } else if (it->buffer || qprover__refill(it)) {
            part = qprover__least(size - done, it->end - it->start);
            memcpy(buffer + done, it->buffer + it->start, part);
            qprover__consume(it, part);
        } else {
            part = 0;
        }
    }
    return done;
}

static int qprover__flush_all(void)
{
    int status = 0;
    for (struct qprover__stdio *it = qprover__open_streams; it; it = it->next)
        status |= qprover__flush_output(it);
    return status;
}

/* What `exit` does after the handlers. */
void qprover__exit(int status)
{
    qprover__flush_all();
    qprover__terminate(status);
}

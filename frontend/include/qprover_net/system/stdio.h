/* ---- The calls of stdio ---- */

/* A function and its twin that takes no lock. */
#define qprover__stdio_entry(result, name, parameters)                       \
    static __attribute__((__used__)) result qprover__libc_##name parameters; \
    qprover__alias(name##_unlocked, qprover__libc_##name)                    \
    qprover__entry(result, name, parameters)

/* ---- Opening and closing ---- */

/* The flags of `open`, or -1. */
static int qprover__read_mode(const char *mode)
{
    if (*mode != 'r' && *mode != 'w' && *mode != 'a')
        return (int)qprover__result(-EINVAL);
    int flags = *mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND);
    while (*++mode) {
        if (*mode == '+')
            flags = (flags & ~O_ACCMODE) | O_RDWR;
        flags |= *mode == 'x' ? O_EXCL : *mode == 'e' ? O_CLOEXEC : 0;
    }
    return flags;
}

/* No program can tell whether it has read ahead of random bytes, and each would be a draw. */
static struct qprover__stdio *qprover__new_stream(int fd, int flags)
{
    struct qprover__stdio *it = calloc(1, sizeof *it);
    struct qprover__file *file = qprover__file_of(fd);
    int access = flags & O_ACCMODE;
    it->flags = access == O_RDONLY ? qprover__NO_WRITES : access == O_WRONLY ? qprover__NO_READS : 0;
    it->fd = fd;
    it->mode = file->inode == &qprover__random ? _IONBF : _IOFBF;
    if (file->inode && (flags & O_APPEND) && access == O_WRONLY)
        file->position = file->inode->size;
    file->flags |= flags & O_APPEND;
    it->next = qprover__open_streams;
    return qprover__open_streams = it;
}

qprover__entry(void *, fopen, (const char *path, const char *mode))
{
    int flags = qprover__read_mode(mode);
    int fd = flags < 0 ? -1 : (int)qprover__result(qprover__open_outside(qprover__AT_FDCWD, path, flags, 0));
    return fd < 0 ? NULL : qprover__new_stream(fd, flags);
}

qprover__entry(void *, fdopen, (int fd, const char *mode))
{
    int flags = qprover__read_mode(mode);
    const struct qprover__file *file = qprover__file_of(fd);
    if (flags < 0)
        return NULL;
    if (!file || ((file->flags & O_ACCMODE) != O_RDWR && (file->flags & O_ACCMODE) != (flags & O_ACCMODE)))
        return qprover__result(file ? -EINVAL : -EBADF), NULL;
    return qprover__new_stream(fd, flags);
}

qprover__entry(int, fclose, (struct qprover__stdio *it))
{
    struct qprover__stdio **place = &qprover__open_streams;
    int status = qprover__flush_output(it);
    while (*place && *place != it)
        place = &(*place)->next;
    /* Just a copy of the descriptor could tell. */
    const struct qprover__file *file = qprover__file_of(it->fd);
    if (qprover__unread(it) && file && file->inode && file->descriptors > 1)
        qprover__unmodelled("the position that `fclose` leaves, on which versions of glibc differ,");
    status |= (int)qprover__result(qprover__close(it->fd));
    qprover__empty(it);
    if (*place) {
        *place = it->next;
        free(it);
    } else if (it == &qprover__stdin) {
        it->flags |= qprover__NO_READS;
    }
    return status;
}

qprover__stdio_entry(int, fflush, (struct qprover__stdio *it))
{
    if (!it)
        return qprover__flush_all();
    qprover__give_back_input(it);
    return qprover__flush_output(it);
}

qprover__entry(int, setvbuf, (struct qprover__stdio *it, char *buffer, int mode, size_t size))
{
    if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF)
        return EOF;
    if (qprover__goes_nowhere(it))
        return 0;
    if (it->buffer || (buffer && mode != _IONBF && size != qprover__BLOCK))
        qprover__unmodelled("a buffer of the program's own for a stream, or a change to one that is in use,");
    it->mode = mode;
    return 0;
}

qprover__entry(void, setbuffer, (struct qprover__stdio *it, char *buffer, size_t size))
{
    qprover__libc_setvbuf(it, buffer, buffer ? _IOFBF : _IONBF, size);
}

qprover__entry(void, setbuf, (struct qprover__stdio *it, char *buffer)) { qprover__libc_setbuffer(it, buffer, BUFSIZ); }
qprover__entry(void, setlinebuf, (struct qprover__stdio *it)) { qprover__libc_setvbuf(it, NULL, _IOLBF, 0); }

/* ---- The state of a stream ---- */

qprover__stdio_entry(int, feof, (struct qprover__stdio *it)) { return (it->flags & qprover__AT_END) != 0; }
qprover__stdio_entry(int, ferror, (struct qprover__stdio *it)) { return (it->flags & qprover__IN_ERROR) != 0; }
qprover__stdio_entry(void, clearerr, (struct qprover__stdio *it))
{
    it->flags &= ~(qprover__AT_END | qprover__IN_ERROR);
}
qprover__stdio_entry(int, fileno, (struct qprover__stdio *it)) { return it->fd; }
qprover__entry(size_t, __fpending, (struct qprover__stdio *it))
{
    if (qprover__goes_nowhere(it))
        return (size_t)qprover__unknown("what a stream has buffered", 0);
    return it->is_writing ? it->end : 0;
}

qprover__entry(long, ftell, (struct qprover__stdio *it))
{
    const struct qprover__file *file = qprover__file_of(it->fd);
    bool appends = it->is_writing && it->end && file && (file->flags & O_APPEND);
    long at = qprover__result(qprover__seek(it->fd, 0, appends ? SEEK_END : SEEK_CUR));
    return at < 0 ? -1 : it->is_writing ? at + (long)it->end : at - (long)qprover__unread(it);
}

qprover__entry(int, fseek, (struct qprover__stdio *it, long offset, int whence))
{
    if (qprover__flush_output(it))
        return -1;
    if (qprover__result(qprover__seek(it->fd, whence == SEEK_CUR ? offset - (long)qprover__unread(it) : offset, whence)) < 0)
        return -1;
    qprover__empty(it);
    it->is_writing = it->has_pushed = false;
    it->flags &= ~qprover__AT_END;
    return 0;
}

qprover__entry(void, rewind, (struct qprover__stdio *it))
{
    qprover__libc_fseek(it, 0, SEEK_SET);
    qprover__libc_clearerr(it);
}

/* ---- Writing ---- */

qprover__stdio_entry(size_t, fwrite, (const void *items, size_t size, size_t count, struct qprover__stdio *it))
{
    return size ? qprover__put_bytes(it, items, size * count) / size : 0;
}

qprover__stdio_entry(int, fputc, (int c, struct qprover__stdio *it))
{
    unsigned char byte = (unsigned char)c;
    return qprover__put_bytes(it, &byte, 1) ? byte : EOF;
}

qprover__stdio_entry(int, fputs, (const char *text, struct qprover__stdio *it))
{
#ifdef __QPROVER__
    if (qprover__goes_nowhere(it))
        return __qprover_string(text, SIZE_MAX), 1;
#endif
    size_t length = qprover__length(text);
    return qprover__put_bytes(it, text, length) == length ? 1 : EOF;
}

/* qprover does not come here for a call that names `stdout` or `stderr`, so that what is printed can be sliced away. */
qprover__entry(int, vfprintf, (struct qprover__stdio *it, const char *format, va_list arguments))
{
    if (qprover__goes_nowhere(it))
        return __builtin_vprintf(format, arguments);
    va_list again;
    va_copy(again, arguments);
    int size = __builtin_vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (size <= 0)
        return size;
    if (size > (it->mode == _IONBF ? qprover__PRINTED_AT_ONCE : qprover__BLOCK) && !qprover__regular_file(it->fd))
        qprover__unmodelled("an `fprintf` that the C library may cut into several writes");
    char *text = qprover__new_bytes((size_t)size + 1);
    __builtin_vsnprintf(text, (size_t)size + 1, format, arguments);
    size_t taken = qprover__put_bytes(it, text, (size_t)size);
    free(text);
    return taken == (size_t)size ? size : -1;
}

qprover__entry(int, fprintf, (struct qprover__stdio *it, const char *format, ...))
{
    va_list rest;
    va_start(rest, format);
    int result = qprover__libc_vfprintf(it, format, rest);
    va_end(rest);
    return result;
}

qprover__entry(int, __vfprintf_chk, (struct qprover__stdio *it, int level, const char *format, va_list arguments))
{
    return (void)level, qprover__libc_vfprintf(it, format, arguments);
}

qprover__entry(int, __fprintf_chk, (struct qprover__stdio *it, int level, const char *format, ...))
{
    va_list rest;
    va_start(rest, format);
    int result = qprover__libc___vfprintf_chk(it, level, format, rest);
    va_end(rest);
    return result;
}

/* ---- Reading ---- */

qprover__stdio_entry(size_t, fread, (void *items, size_t size, size_t count, struct qprover__stdio *it))
{
    return size ? qprover__get_bytes(it, items, size * count) / size : 0;
}

qprover__stdio_entry(int, fgetc, (struct qprover__stdio *it)) { return qprover__get_byte(it); }
qprover__stdio_entry(int, getchar, (void)) { return qprover__get_byte((struct qprover__stdio *)stdin); }

qprover__entry(int, ungetc, (int c, struct qprover__stdio *it))
{
    if (c == EOF)
        return EOF;
    if (it->has_pushed || it->is_writing)
        qprover__unmodelled("an `ungetc` that follows no read");
    it->flags &= ~qprover__AT_END;
    it->has_pushed = true;
    return it->pushed = (unsigned char)c;
}

/* As in glibc, just an error during this call fails it, and EAGAIN does not once a character has been read. */
qprover__stdio_entry(char *, fgets, (char *line, int size, struct qprover__stdio *it))
{
    int length = 0, byte = 0, before = it->flags & qprover__IN_ERROR;
    if (size < 1)
        return NULL;
    it->flags &= ~qprover__IN_ERROR;
    while (length < size - 1 && byte != '\n' && (byte = qprover__get_byte(it)) != EOF)
        line[length++] = (char)byte;
    bool fails = (size > 1 && !length) || ((it->flags & qprover__IN_ERROR) && errno != EAGAIN);
    it->flags |= before;
    if (fails)
        return NULL;
    line[length] = 0;
    return line;
}

qprover__entry(ssize_t, getdelim, (char **line, size_t *room, int delimiter, struct qprover__stdio *it))
{
    enum { first_room = 120 };
    size_t length = 0;
    if (it->flags & qprover__IN_ERROR)
        return -1;
    if (!*line || !*room)
        *line = malloc(*room = first_room);
    for (int byte = EOF; byte != (unsigned char)delimiter && (byte = qprover__get_byte(it)) != EOF;) {
        if (length + 2 > *room)
            *line = realloc(*line, *room *= 2);
        (*line)[length++] = (char)byte;
    }
    if (length)
        (*line)[length] = 0;
    return length ? (ssize_t)length : -1;
}

qprover__entry(ssize_t, getline, (char **line, size_t *room, struct qprover__stdio *it))
{
    return qprover__libc_getdelim(line, room, '\n', it);
}

qprover__entry(size_t, __fread_chk, (void *items, size_t room, size_t size, size_t count, struct qprover__stdio *it))
{
    qprover__fortify(size * count, room);
    return qprover__libc_fread(items, size, count, it);
}

qprover__entry(char *, __fgets_chk, (char *line, size_t room, int size, struct qprover__stdio *it))
{
    if (size > 0 && (size_t)size > room)
        qprover__unmodelled("a fortified `fgets` with too small a buffer");
    return qprover__libc_fgets(line, size, it);
}

qprover__alias(fopen64, qprover__libc_fopen)
qprover__alias(fseeko, qprover__libc_fseek)
qprover__alias(fseeko64, qprover__libc_fseek)
qprover__alias(ftello, qprover__libc_ftell)
qprover__alias(ftello64, qprover__libc_ftell)
qprover__alias(putc, qprover__libc_fputc)
qprover__alias(putc_unlocked, qprover__libc_fputc)
qprover__alias(getc, qprover__libc_fgetc)
qprover__alias(getc_unlocked, qprover__libc_fgetc)
qprover__alias(__uflow, qprover__libc_fgetc)
qprover__alias(__getdelim, qprover__libc_getdelim)
qprover__entry(int, __overflow, (struct qprover__stdio *it, int c)) { return qprover__libc_fputc(c, it); }

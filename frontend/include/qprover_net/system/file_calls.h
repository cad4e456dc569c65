/* ---- The C library's calls on a node's files ---- */

/* The error of a call that needs a position in the file, or 0. */
static int qprover__check_seekable(const struct qprover__file *file)
{
    if (file && (file->inode ? qprover__is_standard(file->inode) : !file->socket && !file->pipe))
        qprover__unmodelled("a position in a standard stream, an eventfd, a timerfd or an epoll instance");
    return !file ? -EBADF : file->inode ? 0 : -ESPIPE;
}

static off_t qprover__seek(int fd, off_t offset, int whence)
{
    struct qprover__file *file = qprover__file_of(fd);
    int error = qprover__check_seekable(file);
    if (error || file->inode->device != qprover__REGULAR)
        return error;
    if (whence == SEEK_DATA || whence == SEEK_HOLE || offset > INT32_MAX)
        qprover__unmodelled("this `lseek`");
    offset += (off_t)(whence == SEEK_CUR ? file->position : whence == SEEK_END ? file->inode->size : 0);
    if (offset < 0 || (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END))
        return -EINVAL;
    file->position = (size_t)offset;
    return offset;
}

qprover__entry(off_t, lseek, (int fd, off_t offset, int whence))
{
    return qprover__result(qprover__seek(fd, offset, whence));
}

static int qprover__check_position(int fd, int access, off_t at)
{
    const struct qprover__file *file = qprover__file_of(fd);
    int error = at < 0 ? -EINVAL : qprover__check_seekable(file);
    return error ? error : qprover__forbids(fd, file, access) ? -EBADF : 0;
}

qprover__entry(ssize_t, pread, (int fd, void *buffer, size_t size, off_t at))
{
    int error = qprover__check_position(fd, O_RDONLY, at);
    return qprover__result(error ? error : qprover__read_at(qprover__file_of(fd)->inode, buffer, size, (size_t)at));
}

qprover__entry(ssize_t, pwrite, (int fd, const void *data, size_t size, off_t at))
{
    int error = qprover__check_position(fd, O_WRONLY, at);
    if (!error)
        qprover__write_at(qprover__file_of(fd), data, size, (size_t)at);
    return qprover__result(error ? error : (ssize_t)size);
}

/* Null unless the descriptor is that of a regular file. */
static struct qprover__inode *qprover__regular_file(int fd)
{
    const struct qprover__file *file = qprover__file_of(fd);
    if (file && file->inode && qprover__is_standard(file->inode))
        qprover__unmodelled("what kind of file a standard stream is");
    return file && file->inode && file->inode->device == qprover__REGULAR ? file->inode : NULL;
}

qprover__entry(int, ftruncate, (int fd, off_t size))
{
    struct qprover__inode *inode = qprover__regular_file(fd);
    if (size < 0 || !inode || qprover__forbids(fd, qprover__file_of(fd), O_WRONLY))
        return (int)qprover__result(size < 0 ? -EINVAL : qprover__wrong_file(fd, EINVAL));
    qprover__resize(inode, (size_t)size);
    return 0;
}

qprover__entry(int, fsync, (int fd))
{
    return (int)qprover__result(qprover__regular_file(fd) ? 0 : qprover__wrong_file(fd, EINVAL));
}
qprover__entry(int, isatty, (int fd)) { return qprover__result(qprover__wrong_file(fd, ENOTTY)), 0; }

/* Just the kind and the size are modelled. */
static int qprover__describe(struct stat *facts, mode_t kind, size_t size)
{
    for (size_t at = 0; at < sizeof *facts; at += sizeof(long)) {
        long word = qprover__unknown("what `stat` gives besides the kind and the size", 0);
        memcpy((char *)facts + at, &word, sizeof word);
    }
    facts->st_mode = kind | (facts->st_mode & 07777);
    facts->st_size = (off_t)size;
    return 0;
}

static int qprover__describe_inode(struct stat *facts, const struct qprover__inode *inode)
{
    return qprover__describe(facts, inode->device == qprover__REGULAR ? S_IFREG : S_IFCHR, inode->size);
}

qprover__entry(int, stat, (const char *path, struct stat *facts))
{
    const struct qprover__inode *inode = qprover__inode_at(qprover__plain_path(path));
    return inode ? qprover__describe_inode(facts, inode) : (int)qprover__result(-ENOENT);
}

qprover__entry(int, fstat, (int fd, struct stat *facts))
{
    const struct qprover__file *file = qprover__file_of(fd);
    if (!file)
        return (int)qprover__result(-EBADF);
    if (file->inode ? qprover__is_standard(file->inode) : !file->socket && !file->pipe)
        qprover__unmodelled("`fstat` of a standard stream, an eventfd, a timerfd or an epoll instance");
    return file->inode ? qprover__describe_inode(facts, file->inode)
                       : qprover__describe(facts, file->socket ? S_IFSOCK : S_IFIFO, 0);
}

qprover__entry(int, access, (const char *path, int mode))
{
    if (!qprover__inode_at(qprover__plain_path(path)))
        return (int)qprover__result(-ENOENT);
    if (mode & ~(R_OK | W_OK))
        qprover__unmodelled("whether a file may be run");
    return 0;
}

/* Takes the file at a plain path out of the list, and returns it, or null. */
static struct qprover__inode *qprover__unlink(const char *path)
{
    struct qprover__inode **place = qprover__find_file(path), *inode = *place;
    if (!inode && qprover__inode_at(path))
        qprover__unmodelled("removing a device");
    if (inode) {
        *place = inode->next;
        inode->next = NULL;
    }
    return inode;
}

qprover__entry(int, unlink, (const char *path))
{
    return (int)qprover__result(qprover__unlink(qprover__plain_path(path)) ? 0 : -ENOENT);
}

qprover__entry(int, rename, (const char *from, const char *to))
{
    to = qprover__plain_path(to);
    struct qprover__inode *inode = *to ? qprover__unlink(qprover__plain_path(from)) : NULL;
    if (!inode)
        return (int)qprover__result(-ENOENT);
    qprover__unlink(to);
    inode->path = qprover__copy_of(to);
    *qprover__find_file(to) = inode;
    return 0;
}

qprover__alias(fdatasync, qprover__libc_fsync)
qprover__alias(lstat, qprover__libc_stat)
qprover__alias(remove, qprover__libc_unlink)
qprover__alias(lseek64, qprover__libc_lseek)
qprover__alias(pread64, qprover__libc_pread)
qprover__alias(pwrite64, qprover__libc_pwrite)
qprover__alias(ftruncate64, qprover__libc_ftruncate)
qprover__alias(stat64, qprover__libc_stat)
qprover__alias(lstat64, qprover__libc_stat)
qprover__alias(fstat64, qprover__libc_fstat)

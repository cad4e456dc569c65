// Reading and writing descriptors. The adversary picks how many bytes move, and what is read.

// The bits of stdout and stderr that are still what the process was given. Writing to those succeeds.
static unsigned standard_outputs = 1 << 1 | 1 << 2;

static void detach(unsigned descriptor) { standard_outputs &= ~((descriptor == 1) << 1 | (descriptor == 2) << 2); }

static inline ssize_t write_some(int descriptor, size_t size)
{
    if (standard_outputs & ((descriptor == 1) << 1 | (descriptor == 2) << 2))
        return size;
    __qprover_wait();
    return count_up_to(size);
}

static inline ssize_t read_parts(const struct iovec *parts, int count)
{
    if (count + 0u > IOV_MAX)
        return fail(EINVAL);
    size_t size = size_of_parts(1, parts, count);
    __qprover_wait();
    ssize_t read = __qprover_pick(RESULT, -1, size);
    fill_parts(1, parts, count, read);
    return read < 0 ? fail_somehow() : read;
}

static inline ssize_t write_parts(int descriptor, const struct iovec *parts, int count)
{
    return count + 0u > IOV_MAX ? fail(EINVAL) : write_some(descriptor, size_of_parts(0, parts, count));
}

ssize_t read(int descriptor, void *buffer, size_t size) { return receive(1, buffer, size, size); }
ssize_t pread(int descriptor, void *buffer, size_t size, off_t at) { return receive(1, buffer, size, size); }
ssize_t pread64(int descriptor, void *buffer, size_t size, long long at) { return receive(1, buffer, size, size); }
ssize_t readv(int descriptor, const struct iovec *parts, int count) { return read_parts(parts, count); }
ssize_t preadv(int descriptor, const struct iovec *parts, int count, off_t at) { return read_parts(parts, count); }

ssize_t write(int to, const void *data, size_t size) { return __qprover_readable(data, size), write_some(to, size); }
ssize_t pwrite(int to, const void *data, size_t n, off_t at) { return __qprover_readable(data, n), write_some(-1, n); }
ssize_t pwrite64(int to, const void *it, size_t n, long long at) { return __qprover_readable(it, n), write_some(-1, n); }
ssize_t writev(int descriptor, const struct iovec *parts, int count) { return write_parts(descriptor, parts, count); }
ssize_t pwritev(int descriptor, const struct iovec *parts, int n, off_t at) { return write_parts(-1, parts, n); }

int close(int descriptor) { return detach(descriptor), status(); }
int dup(int descriptor) { return new_descriptor(); }
int dup2(int descriptor, int copy) { return detach(copy), status() ? -1 : copy; }
int dup3(int descriptor, int copy, int flags) { return detach(copy), status() ? -1 : copy; }
int pipe(int ends[2]) { return new_pair(0, ends); }
int pipe2(int ends[2], int flags) { return new_pair(0, ends); }
int eventfd(unsigned count, int flags) { return new_descriptor(); }
int timerfd_create(int clock, int flags) { return new_descriptor(); }
int inotify_init(void) { return new_descriptor(); }
int inotify_init1(int flags) { return new_descriptor(); }

off_t lseek(int descriptor, off_t offset, int whence)
{
    enum { SEEK_SET = 0 };
    if (whence == SEEK_SET && offset >= 0)
        return status() ? -1 : offset;
    return count_up_to(-1ull >> (65 - 8 * sizeof(off_t)));
}

int fsync(int descriptor) { return __qprover_wait(), status(); }
int fdatasync(int descriptor) { return __qprover_wait(), status(); }
int flock(int descriptor, int operation) { return __qprover_wait(), status(); }
int ftruncate(int descriptor, off_t size) { return status(); }
int fchmod(int descriptor, unsigned mode) { return status(); }
int fchown(int descriptor, unsigned user, unsigned group) { return status(); }
int fchdir(int descriptor) { return status(); }

// Whether a standard stream is a terminal depends on how the program was started, so it is picked once.
int isatty(int descriptor)
{
    static _Bool is_known[3], is_terminal[3];
    if (descriptor + 0u > 2 || (descriptor && !(standard_outputs >> descriptor & 1)))
        return !status();
    if (!is_known[descriptor])
        is_terminal[descriptor] = __qprover_pick(RESULT, 0, 1);
    is_known[descriptor] = 1;
    return is_terminal[descriptor] ? 1 : fail(ENOTTY) + 1;
}

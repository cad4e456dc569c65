/* ---- Files and the standard streams, which are outside the model ----
 *
 * Their descriptors need no entry in the table until they are copied or changed. Natively the system has them, and
 * holds a place for each descriptor of the model, so that the two never share a number. */

enum {
    /* An error that is in `errno` already. */
    qprover__EOUTSIDE = 513,
    /* Where the program has stand-ins for files, those make up their numbers, and the model keeps to these. */
    qprover__FIRST_APART = 512,
    qprover__COUNT_APART = 256
};

/* These have no body, so they are the adversary's. Natively a witness may define them. */
#ifndef __QPROVER__
#pragma weak qprover__open_file
#pragma weak qprover__read_file
#pragma weak qprover__write_file
#endif
int qprover__open_file(const char *path);
ssize_t qprover__read_file(int fd, void *buffer, size_t size);
ssize_t qprover__write_file(int fd, const void *data, size_t size);

static ssize_t qprover__default_read(int fd, void *buffer, size_t size)
{
#ifndef __QPROVER__
    if (!qprover__read_file)
        return qprover__syscall(SYS_read, fd, buffer, size);
#endif
    ssize_t result = qprover__read_file(fd, buffer, size);
    return result < 0 ? -1 : (ssize_t)qprover__least((size_t)result, size);
}

static ssize_t qprover__default_write(int fd, const void *data, size_t size)
{
#ifndef __QPROVER__
    if (!qprover__write_file)
        return qprover__syscall(SYS_write, fd, data, size);
#endif
    ssize_t result = qprover__write_file(fd, data, size);
    return result < 0 ? -1 : (ssize_t)qprover__least((size_t)result, size);
}

/* The program's `qprover_file_read` or `qprover_file_write`, or else the default. */
#ifdef __QPROVER__
qprover__alias(qprover_file_read, qprover__default_read)
qprover__alias(qprover_file_write, qprover__default_write)
#define qprover__file_call(call) qprover_file_##call
#else
#pragma weak qprover_file_read
#pragma weak qprover_file_write
#define qprover__file_call(call) (qprover_file_##call ? qprover_file_##call : qprover__default_##call)
#endif

static int qprover__libc_open(const char *path, int flags, ...);

/* Whether the program defines one of those two, or `open`. */
static bool qprover__has_stand_ins(void)
{
#ifndef __QPROVER__
    /* A compiler takes two functions for different unless it is kept from looking. */
    volatile
#endif
    __typeof__(&qprover__libc_open) linked = open;
    return linked != qprover__libc_open || qprover__file_call(read) != qprover__default_read
           || qprover__file_call(write) != qprover__default_write;
}

#ifdef __QPROVER__

/* A bit for each standard stream whose descriptor has been closed or replaced. */
static unsigned qprover__closed_streams;

static bool qprover__is_inherited(int fd) { return fd <= STDERR_FILENO && !(qprover__closed_streams >> fd & 1); }

static void qprover__number_freed(int fd)
{
    if (fd <= STDERR_FILENO)
        qprover__closed_streams |= 1u << fd;
}

static void qprover__hold_place(int fd, int original) { (void)original, qprover__number_freed(fd); }

#else

#ifdef SYS_fcntl64
#define qprover__SYS_fcntl SYS_fcntl64
#else
#define qprover__SYS_fcntl SYS_fcntl
#endif

static bool qprover__is_inherited(int fd)
{
    int before = errno;
    bool is_open = qprover__syscall(qprover__SYS_fcntl, fd, F_GETFD) >= 0;
    errno = before;
    return is_open;
}

static void qprover__number_freed(int fd)
{
    if (qprover__is_inherited(fd))
        qprover__syscall(SYS_close, fd);
}

/* A directory holds the place, since whatever reads or writes it behind the model's back fails. */
static void qprover__hold_place(int fd, int original)
{
    bool is_copy = original >= 0 && qprover__is_inherited(original);
    long holder = is_copy ? original : qprover__syscall(SYS_openat, qprover__AT_FDCWD, "/", O_RDONLY);
    if (holder == fd)
        return;
    qprover__syscall(SYS_dup3, holder, fd, 0);
    if (!is_copy)
        qprover__syscall(SYS_close, holder);
}

#endif

static int qprover__skip_outside(int fd)
{
    while (qprover__is_inherited(fd))
        fd++;
    if (fd <= STDERR_FILENO || !qprover__has_stand_ins())
        return fd;
    if (fd < qprover__FIRST_APART)
        return qprover__FIRST_APART;
    return fd < qprover__FIRST_APART + qprover__COUNT_APART ? fd : INT32_MAX;
}

struct qprover__outside {
    /* The number by which `qprover_file_read` and `qprover_file_write` know it, whichever copy is used. */
    int number;
    /* Whether it is stdout or stderr. */
    bool is_console;
};

static void qprover__outside_release(struct qprover__file *file) { free(file->outside); }

/* It is never polled. The functions below read and write it, since natively they need the descriptor. */
static const struct qprover__operations qprover__outside_operations = {.release = qprover__outside_release};

static struct qprover__file *qprover__new_outside_file(int number, int flags, bool is_console)
{
    struct qprover__file *file = qprover__new_file(&qprover__outside_operations, flags);
    file->outside = calloc(1, sizeof *file->outside);
    file->outside->number = number;
    file->outside->is_console = is_console;
    return file;
}

/* Just stdio knows when it writes to the descriptors of stdout and stderr. */
static void qprover__number_taken(int fd, int original)
{
    if ((fd == STDOUT_FILENO || fd == STDERR_FILENO) && qprover__is_inside(qprover__file_of(fd)))
        qprover__unmodelled("a socket or a pipe as stdout or stderr");
    qprover__hold_place(fd, original);
}

static bool qprover__is_console(int fd)
{
    const struct qprover__file *file = qprover__file_of(fd);
    if (file)
        return file->outside && file->outside->is_console;
    return (fd == STDOUT_FILENO || fd == STDERR_FILENO) && qprover__is_inherited(fd);
}

/* The entry of a descriptor, which it gets now if it is open outside. Null if it is not open. */
static struct qprover__descriptor *qprover__adopt(int fd)
{
    if (!qprover__entry_of(fd) && qprover__is_open(fd))
        qprover__add_entry(fd, qprover__new_outside_file(fd, O_RDWR, qprover__is_console(fd)), false);
    return qprover__entry_of(fd);
}

static ssize_t qprover__outside_result(ssize_t result) { return result < 0 ? -qprover__EOUTSIDE : result; }

/* `file` is the descriptor's, if it has an entry. */
static int qprover__known_number(int fd, const struct qprover__file *file)
{
    return file && qprover__has_stand_ins() ? file->outside->number : fd;
}

static ssize_t qprover__read_outside(int fd, const struct qprover__file *file, void *buffer, size_t size)
{
    return qprover__outside_result(qprover__file_call(read)(qprover__known_number(fd, file), buffer, size));
}

static ssize_t qprover__write_outside(int fd, const struct qprover__file *file, const void *data, size_t size)
{
    if (!qprover__is_console(fd))
        return qprover__outside_result(qprover__file_call(write)(qprover__known_number(fd, file), data, size));
#ifdef __QPROVER__
    return (ssize_t)size;
#else
    return qprover__outside_result(qprover__syscall(SYS_write, fd, data, size));
#endif
}

static int qprover__open_outside(int directory, const char *path, int flags, unsigned mode)
{
#ifndef __QPROVER__
    if (!qprover__open_file)
        return (int)qprover__outside_result(qprover__syscall(SYS_openat, directory, path, flags, mode));
#endif
    (void)directory, (void)mode;
    if (qprover__open_file(path) < 0)
        return -qprover__EOUTSIDE;
    return qprover__install(qprover__new_outside_file(qprover__lowest_free(0), flags, false), flags);
}

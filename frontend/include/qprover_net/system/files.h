/* ---- A node's files and standard streams ----
 *
 * A path is just a name, and there are no folders. A file's bytes are one object, so a state shares with the next all
 * that has not changed. */

enum {
    /* No error is in `errno` already, since no file is outside the model. */
    qprover__EOUTSIDE = 513,
    qprover__LARGEST_FILE = 1 << 26
};

enum qprover__device { qprover__REGULAR, qprover__CONSOLE, qprover__NULL, qprover__RANDOM };

struct qprover__inode {
    struct qprover__inode *next;
    char *path;
    unsigned char *data;
    /* The bytes from `size` up to `capacity` are zeros. */
    size_t size, capacity;
    enum qprover__device device;
};

static struct qprover__inode *qprover__inodes;
static struct qprover__inode qprover__input, qprover__console = {.device = qprover__CONSOLE};
static struct qprover__inode qprover__null = {.device = qprover__NULL}, qprover__random = {.device = qprover__RANDOM};

static void qprover__draw_bytes(unsigned char *buffer, size_t size)
{
    for (size_t i = 0; i < size; i++)
        buffer[i] = qprover__network(draw_byte)();
}

static void qprover__resize(struct qprover__inode *inode, size_t size)
{
    if (size > qprover__LARGEST_FILE)
        qprover__unmodelled("a file of more than 64 MiB");
    if (size > inode->capacity) {
        unsigned char *larger = qprover__new_bytes(qprover__LARGEST_FILE);
        qprover__copy(larger, inode->data, inode->size);
        free(inode->data);
        inode->data = larger;
        inode->capacity = qprover__LARGEST_FILE;
    } else if (size < inode->size) {
        memset(inode->data + size, 0, inode->size - size);
    }
    inode->size = size;
}

static ssize_t qprover__read_at(const struct qprover__inode *inode, void *buffer, size_t size, size_t at)
{
    if (inode->device == qprover__CONSOLE)
        qprover__unmodelled("a read from stdout or stderr");
    if (inode->device == qprover__RANDOM)
        return qprover__draw_bytes(buffer, size), (ssize_t)size;
    size = at < inode->size ? qprover__least(size, inode->size - at) : 0;
    qprover__copy(buffer, inode->data + at, size);
    return (ssize_t)size;
}

/* Returns where the write ends. */
static size_t qprover__write_at(const struct qprover__file *file, const void *data, size_t size, size_t at)
{
    struct qprover__inode *inode = file->inode;
    if (inode->device == qprover__CONSOLE)
        return qprover__show(data, size), at;
    if (inode->device != qprover__REGULAR || !size)
        return __qprover_readable(data, size), at;
    if (file->flags & O_APPEND)
        at = inode->size;
    if (at + size > inode->size)
        qprover__resize(inode, at + size);
    memcpy(inode->data + at, data, size);
    return at + size;
}

static ssize_t qprover__file_read(struct qprover__file *file, void *buffer, size_t size)
{
    ssize_t count = qprover__read_at(file->inode, buffer, size, file->position);
    if (file->inode->device == qprover__REGULAR)
        file->position += (size_t)count;
    return count;
}

static ssize_t qprover__file_write(struct qprover__file *file, const void *data, size_t size)
{
    file->position = qprover__write_at(file, data, size, file->position);
    return (ssize_t)size;
}

static unsigned qprover__file_poll(struct qprover__file *file)
{
    return (file->inode->device == qprover__CONSOLE ? 0 : EPOLLIN | EPOLLRDNORM) | EPOLLOUT | EPOLLWRNORM;
}

static void qprover__file_release(struct qprover__file *file) { (void)file; }

static const struct qprover__operations qprover__file_operations = {
    qprover__file_read, qprover__file_write, qprover__file_poll, qprover__file_release};

static struct qprover__file *qprover__open_inode(struct qprover__inode *inode, int flags)
{
    struct qprover__file *file = qprover__new_file(&qprover__file_operations, flags);
    file->inode = inode;
    return file;
}

static bool qprover__is_standard(const struct qprover__inode *inode)
{
    return inode == &qprover__input || inode == &qprover__console;
}

static int qprover__refuse_watch(const struct qprover__inode *inode)
{
    if (qprover__is_standard(inode) || inode == &qprover__random)
        qprover__unmodelled("epoll on a standard stream or a device");
    return -EPERM;
}

/* ---- Paths ---- */

static size_t qprover__length(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

/* What follows `start` in the text, or null if it does not start so. */
static const char *qprover__after(const char *text, const char *start)
{
    for (; *start; start++, text++)
        if (*text != *start)
            return NULL;
    return text;
}

static bool qprover__is_path(const char *path, const char *other)
{
    const char *rest = qprover__after(path, other);
    return rest && !*rest;
}

/* The path without any `./` at its start. No other way of writing one name twice is modelled. */
static const char *qprover__plain_path(const char *path)
{
    while (path[0] == '.' && path[1] == '/' && path[2] != '/')
        path += 2;
    for (const char *part = path + (*path == '/'), *end; *path; part = end + 1) {
        for (end = part; *end && *end != '/';)
            end++;
        if (end == part || (*part == '.' && (end == part + 1 || (part[1] == '.' && end == part + 2))))
            qprover__unmodelled("a path of a folder, or with `.`, `..` or `//` in it,");
        if (!*end)
            break;
    }
    return path;
}

/* Where the file with this plain path is in the list, or else the end of that. */
static struct qprover__inode **qprover__find_file(const char *path)
{
    struct qprover__inode **place = &qprover__inodes;
    for (; *place && !qprover__is_path(path, (*place)->path); place = &(*place)->next) {
        const char *within = qprover__after((*place)->path, path), *below = qprover__after(path, (*place)->path);
        if (*path && ((within && *within == '/') || (below && *below == '/')))
            qprover__unmodelled("a path that is both a file's and a folder's");
    }
    return place;
}

/* The file or the device at a plain path, or null. */
static struct qprover__inode *qprover__inode_at(const char *path)
{
    struct qprover__inode *inode = *qprover__find_file(path);
    if (inode || !qprover__after(path, "/dev/"))
        return inode;
    if (qprover__is_path(path, "/dev/urandom") || qprover__is_path(path, "/dev/random"))
        return &qprover__random;
    return qprover__is_path(path, "/dev/null") ? &qprover__null : NULL;
}

static char *qprover__copy_of(const char *text)
{
    size_t size = qprover__length(text) + 1;
    return memcpy(qprover__new_bytes(size), text, size);
}

static struct qprover__inode *qprover__create(const char *path)
{
    struct qprover__inode *inode = calloc(1, sizeof *inode);
    inode->path = qprover__copy_of(path);
    return *qprover__find_file(path) = inode;
}

/* A null path is the standard input. With a null text, the adversary picks the bytes. */
void qprover__add_file(const char *path, const char *text, size_t size)
{
    struct qprover__inode *inode = path ? qprover__create(path) : &qprover__input;
    inode->data = text ? memcpy(qprover__new_bytes(size), text, size) : qprover__network(any_bytes)(size);
    inode->size = inode->capacity = size;
}

static int qprover__open_outside(int directory, const char *path, int flags, unsigned mode)
{
    enum { known = O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC | O_APPEND | O_NONBLOCK | O_CLOEXEC | O_NOCTTY | O_NOFOLLOW };
    (void)mode;
    if ((flags & ~(known | O_SYNC | O_LARGEFILE)) || (flags & O_ACCMODE) == O_ACCMODE)
        qprover__unmodelled("this flag of `open`");
    if (directory != qprover__AT_FDCWD && *path != '/')
        qprover__unmodelled("a path that starts at a descriptor");
    path = qprover__plain_path(path);
    struct qprover__inode *inode = qprover__inode_at(path);
    if (!inode && (!(flags & O_CREAT) || !*path))
        return -ENOENT;
    if (!inode)
        inode = qprover__create(path);
    else if ((flags & O_CREAT) && (flags & O_EXCL))
        return -EEXIST;
    else if (flags & O_TRUNC)
        qprover__resize(inode, 0);
    return qprover__install(qprover__open_inode(inode, flags), flags);
}

/* ---- The standard streams, which get their entries in the table when they are first looked up ---- */

/* A bit for each of their numbers that has had an entry. */
static unsigned qprover__inherited;

static bool qprover__is_inherited(int fd) { return fd >= 0 && fd <= STDERR_FILENO && !(qprover__inherited >> fd & 1); }

static void qprover__inherit(int fd)
{
    if (!qprover__is_inherited(fd))
        return;
    qprover__inherited |= 1u << fd;
    qprover__add_entry(fd, qprover__open_inode(fd ? &qprover__console : &qprover__input, fd ? O_WRONLY : O_RDONLY),
                       false);
}

static int qprover__skip_outside(int fd)
{
    while (qprover__is_inherited(fd))
        fd++;
    return fd;
}

static void qprover__number_freed(int fd) { (void)fd; }

static bool qprover__discards(const struct qprover__file *file)
{
    return file && (file->inode == &qprover__console || file->inode == &qprover__null);
}

/* What `printf` prints goes nowhere, so that is where these two descriptors must lead. */
static void qprover__number_taken(int fd, int original)
{
    (void)original;
    if (fd <= STDERR_FILENO)
        qprover__inherited |= 1u << fd;
    if ((fd == STDOUT_FILENO || fd == STDERR_FILENO) && !qprover__discards(qprover__file_of(fd)))
        qprover__unmodelled("a file, a socket or a pipe as stdout or stderr");
}

static bool qprover__is_console(int fd)
{
    const struct qprover__file *file = qprover__file_of(fd);
    return file && file->inode == &qprover__console;
}

/* Every open descriptor has an entry once it has been looked up, so nothing is outside. */
#define qprover__adopt(fd) qprover__entry_of(fd)
#define qprover__read_outside(fd, file, buffer, size) (-EBADF)
#define qprover__write_outside(fd, file, data, size) (-EBADF)

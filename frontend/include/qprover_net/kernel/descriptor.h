/* ---- The running process's table of descriptors ---- */

static struct qprover__descriptor *qprover__entry_of(int fd)
{
    qprover__in_node(qprover__inherit(fd));
    struct qprover__descriptor *entry = qprover__running->process.descriptors;
    while (entry && entry->number != fd)
        entry = entry->next;
    return entry;
}

static struct qprover__file *qprover__file_of(int fd)
{
    struct qprover__descriptor *entry = qprover__entry_of(fd);
    return entry ? entry->file : NULL;
}

/* Whether the file is one that the kernel models. It may be null. */
static bool qprover__is_inside(const struct qprover__file *file) { return file && !file->outside; }

/* Whether the descriptor is open, in the table or outside it. */
static bool qprover__is_open(int fd) { return qprover__entry_of(fd) || (fd >= 0 && qprover__skip_outside(fd) != fd); }

/* The error of a call that needs another kind of file. */
static int qprover__wrong_file(int fd, int error) { return qprover__is_open(fd) ? -error : -EBADF; }

/* Where the entry with this number is, or would be. */
static struct qprover__descriptor **qprover__place_of(int fd)
{
    struct qprover__descriptor **place = &qprover__running->process.descriptors;
    while (*place && (*place)->number < fd)
        place = &(*place)->next;
    return place;
}

static int qprover__lowest_free(int fd)
{
    while (fd = qprover__skip_outside(fd), qprover__entry_of(fd))
        fd++;
    return fd;
}

/* The number has no entry yet. */
static void qprover__add_entry(int fd, struct qprover__file *file, bool closes_on_exec)
{
    struct qprover__descriptor **place = qprover__place_of(fd), *entry = calloc(1, sizeof *entry);
    entry->next = *place;
    entry->file = file;
    entry->number = fd;
    entry->closes_on_exec = closes_on_exec;
    *place = entry;
    file->descriptors++;
}

static void qprover__remove_entry(int fd)
{
    struct qprover__descriptor **place = qprover__place_of(fd), *entry = *place;
    if (!entry || entry->number != fd)
        return;
    struct qprover__file *file = entry->file;
    *place = entry->next;
    free(entry);
    if (!--file->descriptors) {
        qprover__remove_watches(file);
        file->operations->release(file);
        free(file);
    }
}

static int qprover__take_number(int fd, struct qprover__file *file, bool closes_on_exec, int original)
{
    if (fd >= qprover__MOST_DESCRIPTORS)
        qprover__unmodelled("a descriptor from 1024 up, which the host's limit may forbid,");
    qprover__add_entry(fd, file, closes_on_exec);
    qprover__number_taken(fd, original);
    return fd;
}

/* `flags` are those of `open`. */
static struct qprover__file *qprover__new_file(const struct qprover__operations *operations, int flags)
{
    struct qprover__file *file = calloc(1, sizeof *file);
    file->operations = operations;
    file->flags = flags & (O_ACCMODE | O_APPEND | O_NONBLOCK);
    return file;
}

/* Gives a new file its first descriptor. */
static int qprover__install(struct qprover__file *file, int flags)
{
    return qprover__take_number(qprover__lowest_free(0), file, flags & qprover__O_CLOEXEC, -1);
}

/* Makes `fd`, which it closes first, a copy of another descriptor. */
static int qprover__duplicate(const struct qprover__descriptor *original, int fd, bool closes_on_exec)
{
    qprover__remove_entry(fd);
    return qprover__take_number(fd, original->file, closes_on_exec, original->number);
}

static int qprover__close(int fd)
{
    if (!qprover__is_open(fd))
        return -EBADF;
    qprover__remove_entry(fd);
    qprover__number_freed(fd);
    return 0;
}

/* Operations that several kinds of file share. */

static ssize_t qprover__cannot_read(struct qprover__file *file, void *buffer, size_t size)
{
    (void)file, (void)buffer, (void)size;
    return -EINVAL;
}

static ssize_t qprover__cannot_write(struct qprover__file *file, const void *data, size_t size)
{
    (void)file, (void)data, (void)size;
    return -EINVAL;
}

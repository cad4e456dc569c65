/* ---- Pipes ----
 *
 * As in Linux, a pipe holds 16 pages, and a page takes its place until all of it has been read. */

enum { qprover__PAGE = 4096, qprover__PIPE_PAGES = 16 };

/* The bytes of a page that have not been read. */
struct qprover__page {
    struct qprover__page *next;
    size_t size;
    /* How many more may be written to it. */
    size_t room;
    char data[];
};

struct qprover__pipe_end {
    struct qprover__file file;
    /* Null once that is closed. */
    struct qprover__pipe_end *other;
    /* The end that is read has the pages, until it is closed and leaves them to the other. */
    struct qprover__page *pages;
};

/* Replaces a page by one that lacks its first `taken` bytes, and has `size` more. */
static void qprover__edit_page(struct qprover__page **place, size_t taken, const char *data, size_t size)
{
    struct qprover__page *old = *place;
    size_t kept = old ? old->size - taken : 0;
    struct qprover__page *page = malloc(sizeof *page + kept + size);
    page->next = old ? old->next : NULL;
    page->size = kept + size;
    page->room = (old ? old->room : (size_t)qprover__PAGE) - size;
    qprover__copy(page->data, old->data + taken, kept);
    qprover__copy(page->data + kept, data, size);
    free(old);
    *place = page;
}

static void qprover__drop_page(struct qprover__pipe_end *reader)
{
    struct qprover__page *first = reader->pages;
    reader->pages = first->next;
    free(first);
}

static bool qprover__is_full(const struct qprover__pipe_end *reader)
{
    int count = 0;
    for (const struct qprover__page *page = reader->pages; page; page = page->next)
        count++;
    return count == qprover__PIPE_PAGES;
}

static ssize_t qprover__pipe_read(struct qprover__file *file, void *buffer, size_t size)
{
    struct qprover__pipe_end *reader = (struct qprover__pipe_end *)file;
    while (size && !reader->pages && reader->other) {
        int error = qprover__wait_on(file);
        if (error)
            return error;
    }
    bool was_full = qprover__is_full(reader);
    size_t copied = 0;
    while (copied < size && reader->pages) {
        size_t part = qprover__least(size - copied, reader->pages->size);
        memcpy((char *)buffer + copied, reader->pages->data, part);
        copied += part;
        if (part < reader->pages->size)
            qprover__edit_page(&reader->pages, part, NULL, 0);
        else
            qprover__drop_page(reader);
    }
    if (was_full && reader->other && !qprover__is_full(reader))
        qprover__notify(qprover__running, &reader->other->file, EPOLLOUT | EPOLLWRNORM);
    return (ssize_t)copied;
}

/* Writes one piece, and returns its size or 0. What a call has beyond whole pages goes into the last page if it
 * fits there, and comes first. */
static size_t qprover__fill_page(struct qprover__pipe_end *reader, const char *data, size_t size, bool is_first)
{
    struct qprover__page **place = &reader->pages;
    size_t odd = is_first ? size % qprover__PAGE : 0;
    for (; *place; place = &(*place)->next) {
        if (!(*place)->next && odd && odd <= (*place)->room) {
            qprover__edit_page(place, 0, data, odd);
            return odd;
        }
    }
    if (qprover__is_full(reader))
        return 0;
    size = qprover__least(size, qprover__PAGE);
    qprover__edit_page(place, 0, data, size);
    return size;
}

static ssize_t qprover__pipe_write(struct qprover__file *file, const void *data, size_t size)
{
    const struct qprover__pipe_end *writer = (struct qprover__pipe_end *)file;
    size_t written = 0;
    int error = 0;
    for (bool is_first = true; written < size && !error; is_first = false) {
        if (!writer->other) {
            qprover__post(&qprover__running->process, SIGPIPE);
            return written ? (ssize_t)written : -EPIPE;
        }
        size_t part = qprover__fill_page(writer->other, (const char *)data + written, size - written, is_first);
        qprover__notify(qprover__running, &writer->other->file, EPOLLIN | EPOLLRDNORM);
        written += part;
        if (!part)
            error = qprover__wait_on(file);
    }
    return written ? (ssize_t)written : error;
}

static unsigned qprover__pipe_poll(struct qprover__file *file)
{
    const struct qprover__pipe_end *end = (struct qprover__pipe_end *)file;
    if ((file->flags & O_ACCMODE) == O_RDONLY)
        return (end->pages ? EPOLLIN | EPOLLRDNORM : 0) | (end->other ? 0 : EPOLLHUP);
    if (qprover__is_full(end->other ? end->other : end))
        return end->other ? 0 : EPOLLERR;
    return EPOLLOUT | EPOLLWRNORM | (end->other ? 0 : EPOLLERR);
}

static void qprover__pipe_release(struct qprover__file *file)
{
    struct qprover__pipe_end *end = (struct qprover__pipe_end *)file, *other = end->other;
    if (other) {
        other->other = NULL;
        if (end->pages)
            other->pages = end->pages;
        qprover__notify(qprover__running, &other->file, ~0u);
    }
    while (!other && end->pages)
        qprover__drop_page(end);
    free(end);
}

static const struct qprover__operations qprover__pipe_operations = {
    qprover__pipe_read, qprover__pipe_write, qprover__pipe_poll, qprover__pipe_release};

/* FIONREAD, which both ends answer. */
static int qprover__bytes_in_pipe(const struct qprover__pipe_end *end)
{
    size_t size = 0;
    for (const struct qprover__page *page = end->pages || !end->other ? end->pages : end->other->pages; page; page = page->next)
        size += page->size;
    return (int)size;
}

static int qprover__open_pipe(int *fds, int flags)
{
    /* Packet mode, whose flag differs from target to target, is among the bits in the middle. */
    if (flags & ~(O_NONBLOCK | qprover__O_CLOEXEC)) {
        if (!(flags & ~(O_NONBLOCK | qprover__O_CLOEXEC | O_EXCL | 0x3c000)))
            qprover__unmodelled("this flag of `pipe2`");
        return -EINVAL;
    }
    struct qprover__pipe_end *reader = calloc(1, sizeof *reader);
    struct qprover__pipe_end *writer = calloc(1, sizeof *writer);
    reader->other = writer;
    writer->other = reader;
    fds[0] = qprover__install(&reader->file, &qprover__pipe_operations, O_RDONLY | flags);
    fds[1] = qprover__install(&writer->file, &qprover__pipe_operations, O_WRONLY | flags);
    return 0;
}

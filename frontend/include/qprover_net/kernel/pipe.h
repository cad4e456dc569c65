/* ---- Pipes ----
 *
 * As in Linux, a pipe holds 16 pages, and a page takes its place until all of it has been read. */

enum { qprover__PAGE = 4096, qprover__PIPE_PAGES = 16 };

struct qprover__page {
    struct qprover__page *next;
    /* The bytes that have not been read. */
    char *data;
    size_t size;
    /* How many more may be written to it. */
    size_t room;
};

struct qprover__pipe {
    /* Each is null once it is closed. */
    struct qprover__file *reader, *writer;
    struct qprover__page *pages;
    int page_count;
};

/* Takes the first `taken` bytes out of a page, and adds `size` others. */
static void qprover__edit_page(struct qprover__page *page, size_t taken, const char *data, size_t size)
{
    size_t kept = page->size - taken;
    char *bytes = qprover__new_bytes(kept + size);
    qprover__copy(bytes, page->data + taken, kept);
    qprover__copy(bytes + kept, data, size);
    free(page->data);
    page->data = bytes;
    page->size = kept + size;
    page->room -= size;
}

static void qprover__drop_page(struct qprover__pipe *p)
{
    struct qprover__page *first = p->pages;
    p->pages = first->next;
    p->page_count--;
    free(first->data);
    free(first);
}

static ssize_t qprover__pipe_read(struct qprover__file *file, void *buffer, size_t size)
{
    struct qprover__pipe *p = file->pipe;
    while (size && !p->pages && p->writer) {
        int error = qprover__wait_on(file);
        if (error)
            return error;
    }
    bool was_full = p->page_count == qprover__PIPE_PAGES;
    size_t copied = 0;
    while (copied < size && p->pages) {
        size_t part = qprover__least(size - copied, p->pages->size);
        memcpy((char *)buffer + copied, p->pages->data, part);
        copied += part;
        if (part < p->pages->size)
            qprover__edit_page(p->pages, part, NULL, 0);
        else
            qprover__drop_page(p);
    }
    if (was_full && p->page_count < qprover__PIPE_PAGES)
        qprover__notify(qprover__running, p->writer, EPOLLOUT | EPOLLWRNORM);
    return (ssize_t)copied;
}

/* Writes one piece, and returns its size or 0. What a call has beyond whole pages comes first, and goes into the last
 * page if it fits there. */
static size_t qprover__fill_page(struct qprover__pipe *p, const char *data, size_t size, bool is_first)
{
    struct qprover__page **place = &p->pages;
    size_t odd = is_first ? size % qprover__PAGE : 0;
    for (; *place; place = &(*place)->next) {
        if (!(*place)->next && odd && odd <= (*place)->room) {
            qprover__edit_page(*place, 0, data, odd);
            return odd;
        }
    }
    if (p->page_count == qprover__PIPE_PAGES)
        return 0;
    struct qprover__page *page = calloc(1, sizeof *page);
    page->room = qprover__PAGE;
    qprover__edit_page(page, 0, data, qprover__least(size, qprover__PAGE));
    *place = page;
    p->page_count++;
    return page->size;
}

static ssize_t qprover__pipe_write(struct qprover__file *file, const void *data, size_t size)
{
    struct qprover__pipe *p = file->pipe;
    size_t written = 0;
    int error = 0;
    for (bool is_first = true; written < size && !error; is_first = false) {
        if (!p->reader) {
            qprover__post(&qprover__running->process, SIGPIPE);
            return written ? (ssize_t)written : -EPIPE;
        }
        size_t part = qprover__fill_page(p, (const char *)data + written, size - written, is_first);
        qprover__notify(qprover__running, p->reader, EPOLLIN | EPOLLRDNORM);
        written += part;
        if (!part)
            error = qprover__wait_on(file);
    }
    return written ? (ssize_t)written : error;
}

static unsigned qprover__pipe_poll(struct qprover__file *file)
{
    const struct qprover__pipe *p = file->pipe;
    if (file == p->reader)
        return (p->pages ? EPOLLIN | EPOLLRDNORM : 0) | (p->writer ? 0 : EPOLLHUP);
    return (p->page_count < qprover__PIPE_PAGES ? EPOLLOUT | EPOLLWRNORM : 0) | (p->reader ? 0 : EPOLLERR);
}

static void qprover__pipe_release(struct qprover__file *file)
{
    struct qprover__pipe *p = file->pipe;
    if (file == p->reader)
        p->reader = NULL;
    else
        p->writer = NULL;
    if (p->reader || p->writer) {
        qprover__notify(qprover__running, p->reader ? p->reader : p->writer, ~0u);
        return;
    }
    while (p->pages)
        qprover__drop_page(p);
    free(p);
}

static const struct qprover__operations qprover__pipe_operations = {
    qprover__pipe_read, qprover__pipe_write, qprover__pipe_poll, qprover__pipe_release};

static int qprover__bytes_in_pipe(const struct qprover__pipe *p)
{
    size_t size = 0;
    for (const struct qprover__page *page = p->pages; page; page = page->next)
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
    struct qprover__pipe *p = calloc(1, sizeof *p);
    p->reader = qprover__new_file(&qprover__pipe_operations, O_RDONLY | flags);
    p->writer = qprover__new_file(&qprover__pipe_operations, O_WRONLY | flags);
    p->reader->pipe = p;
    p->writer->pipe = p;
    int reader = qprover__install(p->reader, flags);
    int writer = qprover__install(p->writer, flags);
    fds[0] = reader;
    fds[1] = writer;
    return 0;
}

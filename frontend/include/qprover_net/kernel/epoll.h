/* ---- epoll ----
 *
 * As in Linux, a watch joins the ready list when something happens to its file, and is reported if the file is
 * still ready when its turn comes. One that is level-triggered then goes to the end of the list. */

static uint32_t qprover__watched_events(const struct qprover__watch *watch)
{
    return watch->file->operations->poll(watch->file) & watch->events;
}

static unsigned qprover__epoll_poll(struct qprover__file *epoll)
{
    while (epoll->ready && !qprover__watched_events(epoll->ready))
        qprover__unmark_ready(epoll->ready);
    return epoll->ready ? EPOLLIN | EPOLLRDNORM : 0;
}

/* Its watches have been removed. */
static void qprover__epoll_release(struct qprover__file *epoll) { (void)epoll; }

static const struct qprover__operations qprover__epoll_operations = {
    qprover__cannot_read, qprover__cannot_write, qprover__epoll_poll, qprover__epoll_release};

static int qprover__open_epoll(int flags)
{
    if (flags & ~qprover__O_CLOEXEC)
        return -EINVAL;
    return qprover__install(qprover__new_file(&qprover__epoll_operations, O_RDWR), flags);
}

/* Null if the descriptor is not that of an epoll instance. */
static struct qprover__file *qprover__epoll_of(int fd)
{
    struct qprover__file *file = qprover__file_of(fd);
    return file && file->operations == &qprover__epoll_operations ? file : NULL;
}

static int qprover__control_epoll(int epoll_fd, int operation, int fd, const struct epoll_event *event)
{
    struct qprover__file *epoll = qprover__epoll_of(epoll_fd);
    struct qprover__file *file = qprover__file_of(fd);
    if (!qprover__is_open(epoll_fd) || !qprover__is_open(fd))
        return -EBADF;
    if (!qprover__is_inside(file))
        qprover__unmodelled("waiting for a file or a standard stream");
    qprover__in_node(if (file->inode) return qprover__refuse_watch(file->inode));
    if (!epoll || file == epoll)
        return -EINVAL;
    if (file->operations == &qprover__epoll_operations)
        qprover__unmodelled("an epoll instance within another");
    if (operation != EPOLL_CTL_DEL && (event->events & EPOLLEXCLUSIVE))
        qprover__unmodelled("EPOLLEXCLUSIVE");

    struct qprover__watch **place = &qprover__running->watches;
    while (*place && ((*place)->epoll != epoll || (*place)->file != file || (*place)->fd != fd))
        place = &(*place)->next;
    struct qprover__watch *watch = *place;
    if (operation == EPOLL_CTL_ADD) {
        if (watch)
            return -EEXIST;
        watch = calloc(1, sizeof *watch);
        watch->next = qprover__running->watches;
        watch->epoll = epoll;
        watch->file = file;
        watch->fd = fd;
        qprover__running->watches = watch;
    } else if (operation != EPOLL_CTL_MOD && operation != EPOLL_CTL_DEL) {
        return -EINVAL;
    } else if (!watch) {
        return -ENOENT;
    } else if (operation == EPOLL_CTL_DEL) {
        qprover__remove_watch(place);
        return 0;
    }
    watch->events = event->events | EPOLLERR | EPOLLHUP;
    watch->data = event->data;
    if (qprover__watched_events(watch))
        qprover__mark_ready(watch);
    return 0;
}

static int qprover__report_ready(struct qprover__file *epoll, struct epoll_event *events, int room)
{
    /* The first watch that has been reported and has joined the list again. */
    const struct qprover__watch *again = NULL;
    int count = 0;
    for (struct qprover__watch *watch = epoll->ready, *next; count < room && watch && watch != again; watch = next) {
        next = watch->next_ready;
        uint32_t found = qprover__watched_events(watch);
        qprover__unmark_ready(watch);
        if (!found)
            continue;
        events[count].events = found;
        events[count].data = watch->data;
        count++;
        if (watch->events & EPOLLONESHOT) {
            watch->events &= qprover__WATCH_FLAGS;
        } else if (!(watch->events & EPOLLET)) {
            qprover__mark_ready(watch);
            again = again ? again : watch;
        }
    }
    return count;
}

static int qprover__wait_for_epoll(int fd, struct epoll_event *events, int room, qprover__time left)
{
    struct qprover__file *epoll = qprover__epoll_of(fd);
    if (!epoll)
        return qprover__wrong_file(fd, EINVAL);
    if (room <= 0 || (size_t)room > INT32_MAX / sizeof *events)
        return -EINVAL;
    for (;;) {
        int count = qprover__report_ready(epoll, events, room);
        if (count || !left)
            return count;
        int error = qprover__wait(&left);
        if (error)
            return error;
    }
}

/* ---- What files tell the epoll instances that watch them ---- */

/* The flags of a watch that are not events. With no others it is disabled. */
#define qprover__WATCH_FLAGS ((uint32_t)EPOLLET | EPOLLONESHOT | EPOLLWAKEUP)

static bool qprover__is_newer(const struct qprover__watch *watch, const struct qprover__watch *other)
{
    while (watch && watch != other)
        watch = watch->next;
    return watch != NULL;
}

/* Where the watch is in its instance's ready list, or else would be. That is the end, as in Linux, but a node keeps the
 * order in which the watches were added. */
static struct qprover__watch **qprover__ready_place(struct qprover__watch *watch)
{
    struct qprover__watch **place = &watch->epoll->ready;
    while (*place && *place != watch && !(qprover__IS_NODE && qprover__is_newer(*place, watch)))
        place = &(*place)->next_ready;
    return place;
}

static void qprover__mark_ready(struct qprover__watch *watch)
{
    struct qprover__watch **place = qprover__ready_place(watch);
    if (*place != watch)
        watch->next_ready = *place;
    *place = watch;
}

static void qprover__unmark_ready(struct qprover__watch *watch)
{
    struct qprover__watch **place = qprover__ready_place(watch);
    if (*place == watch)
        *place = watch->next_ready;
    watch->next_ready = NULL;
}

/* Something has happened to the file that may make it ready for these events. */
static void qprover__notify(struct qprover__host *host, const struct qprover__file *file, uint32_t events)
{
    for (struct qprover__watch *watch = host->watches; watch; watch = watch->next)
        if (watch->file == file && (watch->events & events & ~qprover__WATCH_FLAGS))
            qprover__mark_ready(watch);
}

static void qprover__remove_watch(struct qprover__watch **place)
{
    struct qprover__watch *watch = *place;
    qprover__unmark_ready(watch);
    *place = watch->next;
    free(watch);
}

/* Removes the watches on a file that is about to be freed, and its own if it is an epoll instance. */
static void qprover__remove_watches(const struct qprover__file *file)
{
    for (struct qprover__watch **place = &qprover__running->watches; *place;) {
        if ((*place)->file == file || (*place)->epoll == file)
            qprover__remove_watch(place);
        else
            place = &(*place)->next;
    }
}

// Waiting for descriptors. The adversary picks which are ready, among those that were asked about.

enum { POLLERR = 8, POLLHUP = 0x10, POLLNVAL = 0x20, USUAL_EVENTS = 0x3f, WORD_BITS = 8 * sizeof(long) };
enum { EPOLL_CTL_DEL = 2, MOST_WATCHES = 16 };

struct pollfd {
    int descriptor;
    short events, found;
};

// A wait with no time-out does not end with nothing ready, unless it fails.
static inline int finish_wait(int ready, int is_endless) { return !ready && is_endless ? fail_somehow() : ready; }

static inline int poll_each(struct pollfd *watched, unsigned long count, int is_endless)
{
    __qprover_writable(watched, count * sizeof *watched);
    if (status())
        return -1;
    int ready = 0;
    for (unsigned long i = 0; i < count; i++) {
        unsigned short asked = watched[i].events | POLLERR | POLLHUP | POLLNVAL;
        short found = asked & __qprover_pick(0, 0, asked > USUAL_EVENTS ? 0xffff : USUAL_EVENTS);
        watched[i].found = watched[i].descriptor < 0 ? 0 : found;
        ready += watched[i].found != 0;
    }
    return finish_wait(ready, is_endless);
}

int poll(struct pollfd *watched, unsigned long count, int timeout)
{
    __qprover_wait();
    return poll_each(watched, count, timeout < 0);
}

int ppoll(struct pollfd *watched, unsigned long count, const struct timespec *timeout, const void *mask)
{
    __qprover_readable(timeout, timeout ? sizeof *timeout : 0);
    __qprover_wait_under(mask);
    return poll_each(watched, count, !timeout);
}

// Leaves the ready descriptors in the set, and returns how many they are. The adversary counts several in one word.
static inline int select_from(int role, unsigned long *set, unsigned limit)
{
    unsigned ready = 0;
    for (unsigned word = 0; set && word * WORD_BITS < limit; word++) {
        unsigned rest = limit - word * WORD_BITS;
        unsigned long asked = set[word] & (rest < WORD_BITS ? (1ul << rest % WORD_BITS) - 1 : -1ul);
        unsigned long low = __qprover_pick(role, 0, asked & -1ul >> 1), top = __qprover_pick(role, 0, asked >> (WORD_BITS - 1));
        unsigned long found = set[word] = asked & (low | top << (WORD_BITS - 1));
        int has_several = (found & (found - 1)) != 0;
        ready += (found != 0) + has_several + __qprover_pick(RESULT, 0, has_several * (WORD_BITS - 2));
    }
    return ready & INT_MAX;
}

static inline int select_each(int limit, void *reading, void *writing, void *exceptional, int is_endless)
{
    if (limit < 0)
        return fail(EINVAL);
    if (status())
        return -1;
    unsigned ready = select_from(1, reading, limit);
    ready += select_from(2, writing, limit);
    ready += select_from(3, exceptional, limit);
    return finish_wait(ready, is_endless);
}

// Linux leaves in the time-out what is left of it.
int select(int limit, void *reading, void *writing, void *exceptional, struct timeval *timeout)
{
    __qprover_wait();
    int ready = select_each(limit, reading, writing, exceptional, !timeout);
    if (timeout) {
        time_t seconds = timeout->tv_sec + timeout->tv_usec / 1000000;
        timeout->tv_usec = __qprover_pick(4, 0, !ready ? 0 : seconds ? 999999 : timeout->tv_usec);
        timeout->tv_sec = __qprover_pick(4, 0, !ready ? 0 : seconds);
    }
    return ready;
}

int pselect(int limit, void *reading, void *writing, void *exceptional, const struct timespec *timeout, const void *mask)
{
    __qprover_readable(timeout, timeout ? sizeof *timeout : 0);
    __qprover_wait_under(mask);
    return select_each(limit, reading, writing, exceptional, !timeout);
}

// ---- epoll, which hands back the data that it was given. The watches of all instances are kept together. ----

static struct watch {
    int instance, descriptor;
    struct epoll_event event;
} watches[MOST_WATCHES];
static int watch_count;

int epoll_create(int size) { return new_descriptor(); }
int epoll_create1(int flags) { return new_descriptor(); }

int epoll_ctl(int instance, int operation, int descriptor, struct epoll_event *event)
{
    __qprover_readable(event, operation == EPOLL_CTL_DEL ? 0 : sizeof *event);
    if (status())
        return -1;
    int at = 0;
    while (at < watch_count && (watches[at].instance != instance || watches[at].descriptor != descriptor))
        at++;
    if (at == MOST_WATCHES)
        __qprover_give_up("`epoll` with more than 16 descriptors");
    if (operation != EPOLL_CTL_DEL) {
        watches[at] = (struct watch){instance, descriptor, *event};
        watch_count += at == watch_count;
    } else if (at < watch_count) {
        watches[at] = watches[--watch_count];
        watches[watch_count] = (struct watch){0};
    }
    return 0;
}

static inline int list_ready(struct epoll_event *events, int room, int is_endless)
{
    if (room <= 0)
        return fail(EINVAL);
    __qprover_writable(events, room * sizeof *events);
    int ready = count_up_to(room < watch_count ? room : watch_count);
    for (int i = 0; i < ready; i++) {
        const struct epoll_event *watched = &watches[__qprover_pick(1, 0, watch_count - 1)].event;
        unsigned asked = (watched->events & 0xffff) | POLLERR | POLLHUP;
        unsigned found = asked & __qprover_pick(1, 0, asked > USUAL_EVENTS ? 0xffff : USUAL_EVENTS);
        events[i].events = found ? found : POLLERR;
        events[i].data = watched->data;
    }
    return finish_wait(ready, is_endless);
}

int epoll_wait(int instance, struct epoll_event *events, int room, int timeout)
{
    __qprover_wait();
    return list_ready(events, room, timeout < 0);
}

int epoll_pwait(int instance, struct epoll_event *events, int room, int timeout, const void *mask)
{
    __qprover_wait_under(mask);
    return list_ready(events, room, timeout < 0);
}

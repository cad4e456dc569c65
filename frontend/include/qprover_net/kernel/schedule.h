/* ---- Waiting, and what happens meanwhile ---- */

/* Takes over a packet, which is to arrive after this delay, and after others that are due then. */
static void qprover__launch(struct qprover__packet *packet, qprover__time delay)
{
    if (!delay) {
        qprover__deliver(qprover__running, packet);
        return;
    }
    struct qprover__packet **place = &qprover__in_flight;
    while (*place && (*place)->due <= delay)
        place = &(*place)->next;
    packet->next = *place;
    packet->due = delay;
    *place = packet;
}

static qprover__time qprover__sooner(qprover__time a, qprover__time b)
{
    return a == qprover__FOREVER || b < a ? b : a;
}

/* Moves the clock to the next thing that is due, but by `most` at most, and lets that happen. Returns the step. */
static qprover__time qprover__advance(qprover__time most)
{
    qprover__time step = qprover__in_flight ? qprover__sooner(most, qprover__in_flight->due) : most;
    for (struct qprover__timer *timer = qprover__running->timers; timer; timer = timer->next)
        if (!timer->is_quiet)
            step = qprover__sooner(step, timer->due);
    if (step == qprover__FOREVER)
        qprover__hang();

    qprover__elapsed += (unsigned long long)step;
    named_reward("ms", step / 1000.0);
    for (struct qprover__packet *packet = qprover__in_flight; packet; packet = packet->next)
        packet->due -= step;
    while (qprover__in_flight && !qprover__in_flight->due) {
        struct qprover__packet *packet = qprover__in_flight;
        qprover__in_flight = packet->next;
        packet->next = NULL;
        qprover__deliver(qprover__running, packet);
    }
    qprover__advance_timers(qprover__running, step);
    return step;
}

/* Every call that blocks does so here, in a loop that first looks whether it can go on. So data wins over a signal
 * or a time-out that comes at the same instant.
 *
 * Returns -EINTR if a signal ends the wait, or -EAGAIN if no time is left. Else it returns 0 once something has
 * happened, and takes the time that has passed from *left, which may be FOREVER. */
static int qprover__wait(qprover__time *left)
{
    if (qprover__running->process.is_interrupted)
        return -EINTR;
    if (!*left)
        return -EAGAIN;
    qprover__time step = qprover__advance(*left);
    if (*left != qprover__FOREVER)
        *left -= step;
    return 0;
}

/* The wait of a call that has no time-out, and that SA_RESTART makes start again. */
static int qprover__wait_on(const struct qprover__file *file)
{
    qprover__time left = file->flags & O_NONBLOCK ? 0 : qprover__FOREVER;
    int error = qprover__wait(&left);
    return error == -EINTR ? -qprover__ERESTART : error;
}

/* Returns -EINTR if a signal leaves some of the time. */
static int qprover__sleep(qprover__time *left)
{
    while (*left)
        if (qprover__wait(left))
            return -EINTR;
    return 0;
}

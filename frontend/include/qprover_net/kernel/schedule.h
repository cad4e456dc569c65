/* ---- Waiting ---- */

/* Every call that blocks does so here, in a loop that first looks whether it can go on. So data wins over a signal
 * or a time-out that comes at the same instant.
 *
 * Returns -EINTR if a signal ends the wait, or -EAGAIN if no time is left. Else it returns 0 once something has
 * happened, and takes the time that has passed from *left, which may be FOREVER. */
static int qprover__wait(qprover__time *left)
{
    if (qprover__running->process.is_interrupted)
        return -EINTR;
    if (!*left) {
        qprover__in_node(qprover__network(trace)(qprover__FINDS_NOTHING, qprover__node, 0));
        return -EAGAIN;
    }
    qprover__block(left);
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

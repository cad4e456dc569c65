/* ==== The functions of the C library ====
 *
 * ---- The way back from the kernel ---- */

static ssize_t qprover__result(ssize_t result)
{
    if (result >= 0)
        return result;
    if (result != -qprover__EOUTSIDE)
        errno = (int)-result;
    return -1;
}

/* Raises the signal that came during a call. Its handler may do anything, and need not return.
 * The result stays -ERESTART just if the call is to start again. */
static ssize_t qprover__take_signal(ssize_t result)
{
    struct qprover__process *process = &qprover__running->process;
    int number = process->signal;
    if (!number)
        return result;
    qprover__action action = {0};
    qprover__sigaction(number, NULL, &action);
    process->signal = 0;
    process->is_interrupted = false;
    raise(number);
    return result == -qprover__ERESTART && !(action.sa_flags & qprover__SA_RESTART) ? -EINTR : result;
}

/* Returns the result of a call of the kernel that may wait, and makes it again where SA_RESTART says so. */
#define qprover__return_restarting(call)               \
    ssize_t qprover__outcome;                          \
    do                                                 \
        qprover__outcome = qprover__take_signal(call); \
    while (qprover__outcome == -qprover__ERESTART);    \
    return (__typeof__(call))qprover__result(qprover__outcome)

/* The result of a call that may have waited, and that never starts again. */
static int qprover__after_wait(int result) { return (int)qprover__result(qprover__take_signal(result)); }

/* The same for a call such as `ppoll`. If a signal ended its wait, the handlers run under its mask. */
static int qprover__after_masked_wait(int result)
{
    struct qprover__process *process = &qprover__running->process;
    const sigset_t *mask = process->mask;
    int number = process->signal;
    process->mask = NULL;
    process->is_interrupted = false;
    if (!mask || result != -EINTR)
        return qprover__after_wait(result);
    sigset_t before = {{0}};
    process->signal = 0;
    qprover__sigprocmask(qprover__SIG_SETMASK, mask, &before);
    if (number)
        raise(number);
    qprover__sigprocmask(qprover__SIG_SETMASK, &before, NULL);
    return (int)qprover__result(result);
}

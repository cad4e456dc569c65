/* ---- Signals that the kernel sends ----
 *
 * Handlers and masks belong to the C library. The kernel asks it whether a signal ends a wait, and leaves the
 * signal to be raised once the call has returned. */

static bool qprover__is_ignored(int number)
{
    qprover__action action = {0};
    qprover__sigaction(number, NULL, &action);
    return action.qprover__handler == SIG_IGN;
}

static bool qprover__is_blocked(const struct qprover__process *process, int number)
{
    sigset_t blocked = {{0}};
    if (process->mask)
        return qprover__sigismember(process->mask, number);
    qprover__sigprocmask(qprover__SIG_SETMASK, NULL, &blocked);
    return qprover__sigismember(&blocked, number);
}

/* Returns whether the signal is kept, which it is unless it is ignored and not blocked. */
static bool qprover__post(struct qprover__process *process, int number)
{
    bool is_blocked = qprover__is_blocked(process, number);
    if (!is_blocked && qprover__is_ignored(number))
        return false;
    process->signal = number;
    process->is_interrupted = !is_blocked;
    return true;
}

/* Linux starts the next interval when the signal is delivered, so an alarm that is ignored stops. */
static void qprover__ring(struct qprover__timer *alarm, uint64_t times)
{
    (void)times;
    if (!qprover__post(&qprover__running->process, SIGALRM))
        qprover__set_timer(alarm, 0, alarm->interval);
}

static void qprover__set_alarm(qprover__time due, qprover__time interval)
{
    struct qprover__timer *alarm = &qprover__running->process.alarm;
    alarm->expire = due ? qprover__ring : NULL;
    qprover__set_timer(alarm, due, due ? interval : 0);
}

/* Sets the mask for the time of the running call. A pending signal that it lets through ends the wait at once. */
static void qprover__wait_under(const sigset_t *mask)
{
    struct qprover__process *process = &qprover__running->process;
    sigset_t pending = {{0}};
    uint64_t any;
    process->mask = mask;
    qprover__sigpending(&pending);
    memcpy(&any, &pending, sizeof any);
    for (int number = 1; any && number <= 64; number++) {
        if (qprover__sigismember(&pending, number) != 1 || qprover__sigismember(mask, number))
            continue;
        qprover__action action = {0};
        qprover__sigaction(number, NULL, &action);
        bool is_harmless = number == SIGCHLD || number == SIGCONT || number == SIGURG || number == SIGWINCH;
        if (action.qprover__handler == SIG_IGN || (action.qprover__handler == SIG_DFL && is_harmless))
            qprover__unmodelled("a wait that unblocks a signal which is pending and ignored");
        process->is_interrupted = true;
    }
}

/* Handlers, masks and the flags of sigaction. */
#include <assert.h>
#include <errno.h>
#include <signal.h>

static volatile sig_atomic_t calls, depth, last;

static void count(int number) { calls++, last = number; }
static void with_info(int number, siginfo_t *info, void *context) { last = -info->si_signo; }

/* Its own signal is blocked while it runs, so the second call follows the first. */
static void again(int number)
{
    assert(depth++ == 0);
    if (calls++ == 0)
        raise(number);
    depth--;
}

int main(void)
{
    assert(signal(SIGALRM, count) == SIG_DFL && raise(SIGALRM) == 0 && calls == 1 && last == SIGALRM);
    assert(signal(SIGALRM, SIG_IGN) == count && raise(SIGALRM) == 0 && raise(SIGCHLD) == 0 && calls == 1);
    assert(signal(SIGKILL, count) == SIG_ERR && errno == EINVAL);

    struct sigaction action = {.sa_sigaction = with_info, .sa_flags = SA_SIGINFO | SA_RESETHAND}, old;
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    assert(sigaction(SIGUSR1, &action, 0) == 0 && sigprocmask(SIG_BLOCK, &set, 0) == 0);
    raise(SIGUSR1);
    assert(last == SIGALRM);
    sigprocmask(SIG_UNBLOCK, &set, 0);
    assert(last == -SIGUSR1 && sigaction(SIGUSR1, 0, &old) == 0 && old.sa_handler == SIG_DFL);

    calls = 0;
    signal(SIGUSR2, again);
    raise(SIGUSR2);
    assert(calls == 2);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE
//
// RUN: --prop 'Pmax calls == 2'
// VALUE: 1
// SAYS: no signal comes from outside

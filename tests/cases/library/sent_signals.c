/* Every way to install a handler, to send oneself a signal and to wait for one. */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

sighandler_t bsd_signal(int, sighandler_t);

static volatile sig_atomic_t calls, code, value;

static void count(int number) { calls++; }
static void note(int number, siginfo_t *info, void *context) { code = info->si_code, value = info->si_value.sival_int; }

static int restarts(int number)
{
    struct sigaction action;
    return sigaction(number, 0, &action) == 0 && (action.sa_flags & SA_RESTART);
}

int main(void)
{
    assert(bsd_signal(SIGUSR1, count) == SIG_DFL && ssignal(SIGUSR1, count) == count && restarts(SIGUSR1));
    assert(siginterrupt(SIGUSR1, 1) == 0 && !restarts(SIGUSR1) && signal(SIGUSR1, count) && !restarts(SIGUSR1));
    assert(kill(getpid(), SIGUSR1) == 0 && pthread_kill(pthread_self(), SIGUSR1) == 0 && calls == 2);
    assert(sysv_signal(SIGUSR1, count) == count && gsignal(SIGUSR1) == 0 && signal(SIGUSR1, count) == SIG_DFL);
    assert(sigset(SIGUSR1, SIG_HOLD) == count && raise(SIGUSR1) == 0 && calls == 3);
    assert(sigset(SIGUSR1, count) == SIG_HOLD && calls == 4);

    sigset_t set, none;
    sigemptyset(&none);
    sigemptyset(&set);
    assert(signal(32, count) == SIG_ERR && sigaddset(&set, 33) == -1 && raise(32) == -1 && errno == EINVAL);
    assert(sigaddset(&set, SIGUSR1) == 0 && pthread_sigmask(SIG_BLOCK, &set, 0) == 0 && pthread_sigmask(9, &set, 0) == EINVAL);
    int number;
    assert(raise(SIGUSR1) == 0 && sigwait(&set, &number) == 0 && number == SIGUSR1 && calls == 4);
    assert(sigtimedwait(&set, 0, &(struct timespec){0, 0}) == -1 && errno == EAGAIN);
    assert(raise(SIGUSR1) == 0 && sigsuspend(&none) == -1 && errno == EINTR && calls == 5);

    sigaction(SIGUSR2, &(struct sigaction){.sa_sigaction = note, .sa_flags = SA_SIGINFO}, 0);
    assert(sigqueue(getpid(), SIGUSR2, (union sigval){.sival_int = 7}) == 0 && code == SI_QUEUE && value == 7);
    assert(raise(SIGUSR2) == 0 && code == SI_TKILL && kill(getpid(), SIGUSR2) == 0 && code == SI_USER);

    signal(SIGALRM, count);
    assert(alarm(5) == 0 && alarm(0) == 5);
    assert(setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200000}, 0) == 0);
    assert(pause() == -1 && errno == EINTR && calls == 6 && alarm(0) == 0);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE

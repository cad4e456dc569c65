/* epoll, timerfd, and the waits that take a mask of signals. */
#define _GNU_SOURCE
#define QPROVER_NET_LOSS 0
#define QPROVER_NET_RTT_MS 30
#include <assert.h>
#include <qprover_net.h>
#include <sys/timerfd.h>

void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to) { qprover_net_reply(data, size); }

static int rings, wake[2];

static void ring(int number) { rings += write(wake[1], "!", 1); }

static void ask(int fd)
{
    struct sockaddr_in echo = {AF_INET, htons(7), {htonl(0xc0000201)}};
    assert(sendto(fd, "?", 1, 0, (struct sockaddr *)&echo, sizeof echo) == 1);
}

/* It takes 60 ms. */
static void events(int fd)
{
    struct epoll_event got[2];
    uint64_t ticks;
    int epoll = epoll_create1(0), timer = timerfd_create(CLOCK_MONOTONIC, 0);
    assert(!epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &(struct epoll_event){EPOLLIN | EPOLLET, {.ptr = &rings}}));
    assert(!epoll_ctl(epoll, EPOLL_CTL_ADD, timer, &(struct epoll_event){EPOLLIN, {.fd = timer}}));
    assert(!timerfd_settime(timer, 0, &(struct itimerspec){{0, 20000000}, {0, 20000000}}, NULL));
    ask(fd);
    assert(epoll_wait(epoll, got, 2, -1) == 1 && got[0].data.fd == timer);
    assert(epoll_wait(epoll, got, 2, 0) == 1 && read(timer, &ticks, 8) == 8 && ticks == 1);
    assert(epoll_wait(epoll, got, 2, -1) == 1 && got[0].data.ptr == &rings && epoll_wait(epoll, got, 2, 5) == 0);
    assert(usleep(25000) == 0 && read(timer, &ticks, 8) == 8 && ticks == 2);
    assert(close(timer) == 0 && close(epoll) == 0 && recv(fd, got, 1, 0) == 1);
}

/* It takes 100 + 30 + 50 + 1000 ms. */
static void masks(int fd)
{
    sigset_t none, alarms;
    struct pollfd reply = {fd, POLLIN};
    char byte;
    sigemptyset(&none);
    sigemptyset(&alarms);
    sigaddset(&alarms, SIGALRM);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ring, .sa_flags = SA_RESTART}, NULL);
    sigprocmask(SIG_BLOCK, &alarms, NULL);

    ualarm(10000, 0);
    assert(poll(&reply, 1, 100) == 0 && rings == 0);
    assert(pselect(0, NULL, NULL, NULL, NULL, &none) == -1 && errno == EINTR && rings == 1);
    /* Data wins over a signal that comes at the same instant, which then stays blocked. */
    ualarm(30000, 0);
    ask(fd);
    assert(ppoll(&reply, 1, NULL, &none) == 1 && rings == 1 && sigsuspend(&none) == -1 && rings == 2);

    sigprocmask(SIG_SETMASK, &none, NULL);
    ualarm(10000, 0);
    assert(ppoll(NULL, 0, &(struct timespec){0, 50000000}, &alarms) == 0 && rings == 3);
    assert(read(wake[0], (char[4]){0}, 4) == 3);
    alarm(1);
    assert(read(wake[0], &byte, 1) == 1 && rings == 4);
}

int main(void)
{
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    assert(pipe(wake) == 0);
    events(fd);
    masks(fd);

#ifdef HANG
    timerfd_settime(timerfd_create(CLOCK_MONOTONIC, 0), 0, &(struct itimerspec){{1}, {1}}, NULL);
    pause();
#endif

    struct timespec date;
    clock_gettime(CLOCK_MONOTONIC, &date);
    date.tv_sec++;
    return clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &date, NULL);
}

// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1
//
// RUN: --prop 'Pmax=? [ F "ub" ]'
// VALUE: 0
//
// RUN: --prop 'R{"ms"}max'
// VALUE: 2240
// WHY: 60 and 1180, as the comments say, and the last second
//
// RUN: -DHANG --prop 'Pmax=? [ F "end" ]'
// VALUE: 0
// WHY: a timer that nobody reads ends no wait, so its count must not keep the run going
// NATIVE

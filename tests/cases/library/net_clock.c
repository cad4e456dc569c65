/* The clock, sleeps and alarms of qprover_net.h. */
#define QPROVER_NET_LOSS 1
#include <assert.h>
#include <qprover_net.h>

static int rings;

void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to) { reach_error(); }

static void ring(int number)
{
    if (++rings == 5)
        exit(0);
}

int main(void)
{
    struct timespec before, after, rest;
    struct timeval now;
    time_t start = time(NULL);
    clock_gettime(CLOCK_MONOTONIC, &before);
    assert(sleep(2) == 0 && usleep(1500) == 0 && nanosleep(&(struct timespec){0, 498500000}, NULL) == 0);
    clock_gettime(CLOCK_MONOTONIC, &after);
    gettimeofday(&now, NULL);
    assert(after.tv_sec - before.tv_sec == 2 && after.tv_nsec - before.tv_nsec == 500000000);
    assert(time(NULL) == start + 2 && now.tv_usec == 500000);

    signal(SIGALRM, SIG_IGN);
    assert(alarm(9) == 0 && alarm(1) == 9 && sleep(2) == 0);

    char byte;
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ring}, NULL);
    alarm(1);
    assert(nanosleep(&(struct timespec){3, 0}, &rest) == -1 && errno == EINTR && rest.tv_sec == 2);
    alarm(1);
    assert(recv(fd, &byte, 1, 0) == -1 && errno == EINTR && rings == 2);

    /* This handler restarts `recv`, but not `pause`. */
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ring, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100000}, {0, 300000}}, NULL);
    assert(pause() == -1 && rings == 3);
    recv(fd, &byte, 1, 0);
    return 1;
}

// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1
//
// RUN: --prop 'R{"ms"}max'
// VALUE: 7000
// WHY: 2500 + 2000 + 1000 + 1000, then 300 + 100 + 100
// NATIVE

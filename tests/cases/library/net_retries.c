/* A client that tries for ever, with new descriptors each time. Each round must come to the state of the last. */
static int delay = 20;
#define QPROVER_NET_LOSS 0.1
#define QPROVER_NET_RTT_MS delay
#include <qprover_net.h>
#include <sys/timerfd.h>

void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to) { qprover_net_reply(data, size); }

static bool try(void)
{
    struct sockaddr_in server = {AF_INET, htons(7), {htonl(0xc0000201)}};
    struct timeval limit = {0, 100000};
    struct {
        unsigned nonce;
        struct timeval sent;
    } request = {nondet_uint()}, reply;
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    gettimeofday(&request.sent, NULL);
    sendto(fd, &request, sizeof request, 0, (struct sockaddr *)&server, sizeof server);
#ifdef EPOLL
    struct epoll_event event = {EPOLLIN};
    int epoll = epoll_create1(0), timer = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(timer, 0, &(struct itimerspec){.it_value = {0, 100000000}}, NULL);
    epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event);
    epoll_ctl(epoll, EPOLL_CTL_ADD, timer, &event);
    epoll_wait(epoll, &event, 1, -1);
    close(timer);
    close(epoll);
    fcntl(fd, F_SETFL, O_NONBLOCK);
#endif
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    bool is_answered = recv(fd, &reply, sizeof reply, 0) > 0 && reply.nonce == request.nonce;
    close(fd);
    return is_answered;
}

int main(void)
{
    while (!try()) {}
    return 0;
}

// RUN: --prop 'R{"ms"}max'
// VALUE: 3520/81
// STATES: 4
// WHY: 19/81 tries time out, at 100 each, and the last takes 20
//
// RUN: -DEPOLL --prop 'R{"ms"}max'
// VALUE: 3520/81
// STATES: 4

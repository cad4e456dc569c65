#include "common.h"
#include <netinet/ip_icmp.h>
#include <sys/epoll.h>
#include <sys/uio.h>

enum { SIZE = sizeof(struct sockaddr_in) };

int echo(void)
{
    for (int fd = bound(SOCK_DGRAM, 7);;) {
        char bytes[64];
        struct sockaddr_in from;
        socklen_t size = sizeof from;
        ssize_t length = recvfrom(fd, bytes, sizeof bytes, 0, (struct sockaddr *)&from, &size);
        sendto(fd, bytes, length, 0, (struct sockaddr *)&from, size);
    }
}

static void names(void)
{
    struct addrinfo hints = {.ai_flags = AI_PASSIVE, .ai_socktype = SOCK_DGRAM}, *found;
    assert(getpid() == 1003 && !strcmp(getenv("MODE"), "quick"));
    assert(!memcmp(gethostbyname("Near")->h_addr, "\300\0\2\1", 4) && !gethostbyname("nobody"));
    assert(!memcmp(gethostbyname("localhost")->h_addr, "\177\0\0\1", 4) && h_errno == HOST_NOT_FOUND);
    assert(getaddrinfo("nobody", "7", &hints, &found) == EAI_NONAME);
    assert(getaddrinfo(NULL, "7", &hints, &found) == 0 && found->ai_family == AF_INET);
    FAILS(socket(AF_INET6, SOCK_DGRAM, 0), EAFNOSUPPORT);
}

static void truncation_and_ports(void)
{
    char bytes[4];
    int fd = connected(SOCK_DGRAM, "192.0.2.1", 7), copy = dup(fd);
    struct iovec parts[] = {{"abc", 3}, {"def", 3}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
    assert(own_port(fd) == 32768 && close(fd) == 0 && sendmsg(copy, &message, 0) == 6);
    parts[0] = (struct iovec){bytes, sizeof bytes};
    message.msg_iovlen = 1;
    assert(recvmsg(copy, &message, 0) == 4 && message.msg_flags == MSG_TRUNC && ms() == 20);
    close(copy);
    assert(own_port(connected(SOCK_DGRAM, "192.0.2.1", 7)) == 32769);
}

static void refusals(void)
{
    unsigned char error[64];
    int raw = socket(AF_INET, SOCK_RAW, IPPROTO_ICMP), fd = connected(SOCK_DGRAM, "192.0.2.1", 9);
    assert(send(fd, "x", 1, 0) == 1 && events(fd, 100) == POLLERR && ms() == 40);
    FAILS(send(fd, "x", 1, 0), ECONNREFUSED);
    assert(recv(raw, error, sizeof error, 0) == 57 && error[20] == ICMP_DEST_UNREACH && error[51] == 9 && error[56] == 'x');
    close(raw);
    fd = connected(SOCK_DGRAM, "192.0.2.77", 9);
    assert(send(fd, "x", 1, 0) == 1 && events(fd, 100) == 0 && ms() == 140);
    fd = connected(SOCK_DGRAM, "127.0.0.1", 9);
    assert(send(fd, "x", 1, 0) == 1 && events(fd, 0) == (POLLERR | POLLOUT));
}

static void broadcast(void)
{
    char byte;
    int on = 1, own = bound(SOCK_DGRAM, 7), fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0), answers = 0;
    FAILS(sendto(fd, "b", 1, 0, at("192.0.2.255", 7), SIZE), EACCES);
    setsockopt(fd, SOL_SOCKET, SO_BROADCAST, &on, sizeof on);
    assert(sendto(fd, "b", 1, 0, at("192.0.2.255", 7), SIZE) == 1 && recv(own, &byte, 1, MSG_DONTWAIT) == 1);
    usleep(20000);
    while (recv(fd, &byte, 1, 0) == 1)
        answers++;
    assert(answers == 2);
}

static void echoes(void)
{
    struct icmphdr request = {.type = ICMP_ECHO, .un.echo.sequence = 5}, reply;
    int fd = socket(AF_INET, SOCK_DGRAM, IPPROTO_ICMP), raw = socket(AF_INET, SOCK_RAW, IPPROTO_ICMP);
    assert(sendto(raw, &request, sizeof request, 0, at("192.0.2.1", 0), SIZE) == 8 && events(raw, 100) == 0);
    assert(sendto(fd, &request, sizeof request, 0, at("192.0.2.1", 0), SIZE) == 8);
    assert(recv(fd, &reply, sizeof reply, 0) == 8 && reply.type == ICMP_ECHOREPLY && reply.un.echo.sequence == 5);
    assert(ntohs(reply.un.echo.id) == own_port(fd) && events(raw, 1) == POLLIN);
}

static void order_of_epoll(void)
{
    int epoll = epoll_create1(0), first[2], second[2];
    struct epoll_event found[2];
    assert(pipe(first) == 0 && pipe(second) == 0);
    epoll_ctl(epoll, EPOLL_CTL_ADD, first[0], &(struct epoll_event){EPOLLIN, {.u32 = 1}});
    epoll_ctl(epoll, EPOLL_CTL_ADD, second[0], &(struct epoll_event){EPOLLIN, {.u32 = 2}});
    assert(write(second[1], "x", 1) == 1 && write(first[1], "x", 1) == 1);
    assert(epoll_wait(epoll, found, 1, 0) == 1 && found[0].data.u32 == 1);
    assert(epoll_wait(epoll, found, 2, 0) == 2 && found[0].data.u32 == 1 && found[1].data.u32 == 2);
}

int main(void)
{
    names();
    truncation_and_ports();
    refusals();
    broadcast();
    echoes();
    order_of_epoll();
    return 0;
}

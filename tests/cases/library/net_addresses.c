/* What a comparison with Linux on loopback cannot reach: other hosts, broadcast, multicast and ICMP. */
#define _GNU_SOURCE
#define QPROVER_NET_LOSS 0
#define QPROVER_NET_RTT_MS 10
#include <assert.h>
#include <qprover_net.h>

static int heard;
static unsigned char in[32];

void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to)
{
    heard++;
    qprover_net_reply(data, size);
}

#define ADDRESS(number, port) \
    (struct sockaddr *)&(struct sockaddr_in){AF_INET, htons(port), {htonl(number)}}, sizeof(struct sockaddr_in)

static int waiting(int fd) { return recv(fd, in, sizeof in, MSG_DONTWAIT); }

static void ports(void)
{
    struct sockaddr_in first, second;
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    assert(bind(fd, ADDRESS(0xc0000201, 0)) == -1 && errno == EADDRNOTAVAIL);
    assert(sendto(fd, "late", 4, 0, ADDRESS(0xc0000201, 7)) == 4 && close(fd) == 0);

    /* The reply to the closed socket does not reach the next. */
    fd = socket(AF_INET, SOCK_DGRAM, 0);
    assert(connect(fd, ADDRESS(0xc0000201, 7)) == 0 && usleep(20000) == 0 && waiting(fd) == -1);
    assert(getsockname(fd, (struct sockaddr *)&first, &(socklen_t){sizeof first}) == 0 && close(fd) == 0);
    assert(first.sin_addr.s_addr == htonl(QPROVER_NET_ADDRESS));

    fd = socket(AF_INET, SOCK_DGRAM, 0);
    assert(bind(fd, ADDRESS(INADDR_LOOPBACK, 0)) == 0 && sendto(fd, "", 0, 0, ADDRESS(0xc0000201, 7)) == -1);
    assert(errno == EINVAL && getsockname(fd, (struct sockaddr *)&second, &(socklen_t){sizeof second}) == 0);
    assert(second.sin_port != first.sin_port && close(fd) == 0);
}

static void groups(void)
{
    struct ip_mreq group = {{htonl(0xe00000fb)}};
    int fd = socket(AF_INET, SOCK_DGRAM, 0), before = heard;
    assert(setsockopt(fd, IPPROTO_IP, IP_ADD_MEMBERSHIP, &group, sizeof group) == 0 && bind(fd, ADDRESS(0, 5353)) == 0);
    assert(sendto(fd, "own", 3, 0, ADDRESS(QPROVER_NET_ADDRESS, 5353)) == 3 && waiting(fd) == 3 && heard == before);

    /* The host hears its own broadcast or multicast at once, and the peer's answer later. */
    assert(sendto(fd, "all", 3, 0, ADDRESS(INADDR_BROADCAST, 5353)) == -1 && errno == EACCES);
    assert(setsockopt(fd, SOL_SOCKET, SO_BROADCAST, &(int){1}, sizeof(int)) == 0);
    assert(sendto(fd, "all", 3, 0, ADDRESS(0xc00002ff, 5353)) == 3 && waiting(fd) == 3 && waiting(fd) == -1);
    assert(sendto(fd, "some", 4, 0, ADDRESS(0xe00000fb, 5353)) == 4 && waiting(fd) == 4);
    assert(sendto(fd, "other", 5, 0, ADDRESS(0xe00000fc, 5353)) == 5 && waiting(fd) == -1 && heard == before + 3);
    assert(read(fd, in, 32) == 3 && read(fd, in, 32) == 4 && read(fd, in, 32) == 5 && close(fd) == 0);
}

static void echoes(void)
{
    unsigned char request[] = {8, 0, 0, 0, 0, 0, 0, 1, 'a'};
    int fd = socket(AF_INET, SOCK_DGRAM, IPPROTO_ICMP), on = 1;
    assert(bind(fd, ADDRESS(0, 0x1234)) == 0 && setsockopt(fd, SOL_SOCKET, SO_TIMESTAMP, &on, sizeof on) == 0);
    assert(setsockopt(fd, IPPROTO_IP, IP_RECVTTL, &on, sizeof on) == 0);
    assert(sendto(fd, request + 1, 8, 0, ADDRESS(0xc0000201, 0)) == -1 && errno == EINVAL);
    assert(sendto(fd, request, 9, 0, ADDRESS(0xc0000201, 0)) == 9);

    long control[16];
    struct msghdr message = {.msg_iov = &(struct iovec){in, 32}, .msg_iovlen = 1};
    message.msg_control = control;
    message.msg_controllen = sizeof control;
    struct timeval stamp, now;
    assert(usleep(15000) == 0 && gettimeofday(&now, NULL) == 0 && recvmsg(fd, &message, 0) == 9);
    /* The checksum is ~(0x0800 + 0x1234 + 0x0001 + 0x6100). */
    assert(!memcmp(in, "\x08\x00\x84\xca\x12\x34\x00\x01", 8));
    struct cmsghdr *item = CMSG_FIRSTHDR(&message);
    memcpy(&stamp, CMSG_DATA(item), sizeof stamp);
    assert(item->cmsg_type == SO_TIMESTAMP && now.tv_usec - stamp.tv_usec == 5000);
    item = CMSG_NXTHDR(&message, item);
    assert(item->cmsg_type == IP_TTL && *(int *)CMSG_DATA(item) == 64 && !CMSG_NXTHDR(&message, item));
    assert(close(fd) == 0);
}

/* Each raw socket gets a copy. The bytes that come back are read as an IP header and an ICMP message of type 3. */
static void raw(void)
{
    unsigned char packet[28] = {0x45, [20] = 3};
    int sender = socket(AF_INET, SOCK_RAW, IPPROTO_ICMP), other = socket(AF_INET, SOCK_RAW, IPPROTO_ICMP);
    assert(sendto(sender, packet, 28, 0, ADDRESS(0xc0000201, 0)) == 28);
    assert(read(other, in, 32) == 28 && waiting(sender) == 28 && !memcmp(in, packet, 28));
    assert(setsockopt(other, SOL_RAW, 1, &(unsigned){1 << 3}, 4) == 0);
    assert(sendto(sender, packet, 28, 0, ADDRESS(0xc0000201, 0)) == 28);
    assert(read(sender, in, 32) == 28 && waiting(other) == -1);
}

int main(void)
{
    ports();
    groups();
    echoes();
    raw();
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
//
// RUN: --prop 'Pmax=? [ F "ub" ]'
// VALUE: 0
// NATIVE

/* ping: send ICMP echo requests until the host has answered often enough.
 *
 *     qprover ping.c --prop 'Pmax fail'
 *     qprover --print-header > qprover.h && cc -I. ping.c -o ping && QPROVER_SEED=7 ./ping
 *
 * The first part is the client, written against the usual system calls. The second part defines those
 * calls, as a lossy network, so a native run opens no socket either. */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/ip.h>
#include <netinet/ip_icmp.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include <qprover.h>

#ifndef PROBES
#define PROBES 5 /* the most requests to send */
#endif
#ifndef WANTED
#define WANTED 2 /* the replies that show the host to be alive */
#endif

#define TIMEOUT_MS 1000
#define DATA_LEN 56
#define PACKET_LEN (ICMP_MINLEN + DATA_LEN)
#define MAX_IP_HEADER 60
#define DEFAULT_HOST 0xc0000201 /* 192.0.2.1 */

/* What follows the ICMP header. The host sends it back, so the round-trip time needs no table. */
struct payload {
    uint64_t sent_ms;
    uint8_t pattern[DATA_LEN - sizeof(uint64_t)];
};

enum outcome { NOT_OURS, ANSWERED, REFUSED, TIMED_OUT };

bool fail; /* the host is reported as down */
int ntransmitted, nreceived;

static int nerrors, ncorrupt;
static double rtt_min, rtt_max, rtt_sum;
static struct sockaddr_in target;
static uint16_t ident;
static uint8_t pattern[DATA_LEN - sizeof(uint64_t)];

static uint64_t now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* The Internet checksum: the complement of the one's complement sum of 16-bit words. */
static uint16_t in_cksum(const void *data, size_t len)
{
    const uint8_t *bytes = data;
    uint32_t sum = 0;

    for (size_t i = 0; i + 1 < len; i += 2)
        sum += bytes[i] << 8 | bytes[i + 1];
    if (len & 1)
        sum += bytes[len - 1] << 8;
    sum = (sum >> 16) + (sum & 0xffff);
    sum += sum >> 16;
    return htons((uint16_t)~sum);
}

static int open_socket(void)
{
    int ttl = IPDEFTTL;
    int fd = socket(AF_INET, SOCK_RAW, IPPROTO_ICMP);

    if (fd < 0)
        err(2, "socket");
    if (setsockopt(fd, IPPROTO_IP, IP_TTL, &ttl, sizeof ttl) < 0)
        err(2, "cannot set the time to live");
    return fd;
}

static void send_probe(int fd, uint16_t seq)
{
    uint8_t packet[PACKET_LEN] __attribute__((aligned(8)));
    struct icmp *icp = (struct icmp *)packet;
    struct payload data;

    icp->icmp_type = ICMP_ECHO;
    icp->icmp_code = 0;
    icp->icmp_cksum = 0;
    icp->icmp_id = htons(ident);
    icp->icmp_seq = htons(seq);
    data.sent_ms = now_ms();
    memcpy(data.pattern, pattern, sizeof pattern);
    memcpy(packet + ICMP_MINLEN, &data, sizeof data);
    icp->icmp_cksum = in_cksum(packet, sizeof packet);

    if (sendto(fd, packet, sizeof packet, 0, (struct sockaddr *)&target, sizeof target) != sizeof packet)
        warn("sendto");
    ntransmitted++;
}

static void record_reply(const struct ip *ip, const uint8_t *body, uint16_t seq)
{
    struct payload data;
    double rtt;

    memcpy(&data, body, sizeof data);
    rtt = now_ms() - data.sent_ms;
    if (nreceived == 0 || rtt < rtt_min)
        rtt_min = rtt;
    if (rtt > rtt_max)
        rtt_max = rtt;
    rtt_sum += rtt;
    nreceived++;

    printf("%d bytes from %s: icmp_seq=%u ttl=%u time=%.0f ms\n", PACKET_LEN, inet_ntoa(ip->ip_src), seq,
           ip->ip_ttl, rtt);
    if (memcmp(data.pattern, pattern, sizeof pattern) != 0) {
        ncorrupt++;
        puts("  (the data differ from those sent)");
    }
}

/* An ICMP error quotes the IP header and the first 8 bytes of the packet that caused it. */
static bool quotes_probe(const struct icmp *icp, size_t len, uint16_t seq)
{
    const struct ip *inner = &icp->icmp_ip;
    const struct icmp *probe;

    if (len < ICMP_ADVLENMIN || len < (size_t)ICMP_ADVLEN(icp) || inner->ip_p != IPPROTO_ICMP)
        return false;
    probe = (const struct icmp *)((const uint8_t *)inner + (inner->ip_hl << 2));
    return probe->icmp_type == ICMP_ECHO && probe->icmp_id == htons(ident) && probe->icmp_seq == htons(seq);
}

/* A raw socket gets every ICMP packet that reaches the machine, whoever it is for. */
static enum outcome parse_packet(const uint8_t *packet, size_t len, uint16_t seq)
{
    const struct ip *ip = (const struct ip *)packet;
    const struct icmp *icp;
    size_t hlen;

    if (len < sizeof *ip || ip->ip_v != IPVERSION)
        return NOT_OURS;
    hlen = ip->ip_hl << 2;
    if (hlen < sizeof *ip || len < hlen + ICMP_MINLEN)
        return NOT_OURS;
    icp = (const struct icmp *)(packet + hlen);
    len -= hlen;

    if (icp->icmp_type == ICMP_UNREACH || icp->icmp_type == ICMP_TIMXCEED) {
        if (!quotes_probe(icp, len, seq))
            return NOT_OURS;
        nerrors++;
        printf("From %s: icmp_seq=%u %s\n", inet_ntoa(ip->ip_src), seq,
               icp->icmp_type == ICMP_UNREACH ? "Destination Unreachable" : "Time to live exceeded");
        return REFUSED;
    }
    if (icp->icmp_type != ICMP_ECHOREPLY)
        return NOT_OURS; /* such as our own request */
    if (ntohs(icp->icmp_id) != ident)
        return NOT_OURS; /* for another ping */
    if (ntohs(icp->icmp_seq) != seq)
        return NOT_OURS; /* too late */
    if (len < PACKET_LEN)
        return NOT_OURS;
    record_reply(ip, packet + hlen + ICMP_MINLEN, seq);
    return ANSWERED;
}

static enum outcome await_reply(int fd, uint16_t seq)
{
    static uint8_t packet[MAX_IP_HEADER + PACKET_LEN] __attribute__((aligned(8)));
    uint64_t start = now_ms(), waited;

    while ((waited = now_ms() - start) < TIMEOUT_MS) {
        struct pollfd readable = {.fd = fd, .events = POLLIN};
        struct sockaddr_in from;
        socklen_t from_len = sizeof from;
        enum outcome outcome;
        ssize_t len;
        int ready = poll(&readable, 1, TIMEOUT_MS - waited);

        if (ready < 0 && errno != EINTR)
            err(2, "poll");
        if (ready <= 0)
            continue;
        len = recvfrom(fd, packet, sizeof packet, 0, (struct sockaddr *)&from, &from_len);
        if (len < 0)
            err(2, "recvfrom");
        outcome = parse_packet(packet, len, seq);
        if (outcome != NOT_OURS)
            return outcome;
    }
    return TIMED_OUT;
}

static void print_statistics(void)
{
    printf("--- %s ping statistics ---\n", inet_ntoa(target.sin_addr));
    printf("%d packets transmitted, %d received, ", ntransmitted, nreceived);
    if (nerrors)
        printf("+%d errors, ", nerrors);
    if (ncorrupt)
        printf("+%d corrupted, ", ncorrupt);
    printf("%d%% packet loss\n", (ntransmitted - nreceived) * 100 / ntransmitted);
    if (nreceived)
        printf("rtt min/avg/max = %.1f/%.1f/%.1f ms\n", rtt_min, rtt_sum / nreceived, rtt_max);
}

int main(int argc, char **argv)
{
    int fd;

    target.sin_family = AF_INET;
    target.sin_addr.s_addr = htonl(DEFAULT_HOST);
    if (argc > 2 || (argc == 2 && inet_pton(AF_INET, argv[1], &target.sin_addr) != 1))
        errx(2, "usage: ping [ADDRESS]");

    fd = open_socket();
    ident = getpid() & 0xffff;
    if (getrandom(pattern, sizeof pattern, 0) != sizeof pattern)
        err(2, "getrandom");

    printf("PING %s: %d data bytes\n", inet_ntoa(target.sin_addr), DATA_LEN);
    for (uint16_t seq = 1; seq <= PROBES && nreceived < WANTED; seq++) {
        send_probe(fd, seq);
        if (await_reply(fd, seq) == TIMED_OUT)
            printf("Request timeout for icmp_seq %u\n", seq);
    }
    close(fd);

    print_statistics();
    fail = nreceived < WANTED;
    return fail;
}

/* ---- The kernel, the network and the host ----
 *
 * Chance decides what is lost, what is held up and what else arrives. The adversary picks the process id,
 * the clock's start, the pattern and other pings' ids, each at full width, and whether a reply that is held
 * up misses its time-out. */

#ifndef LOSS
#define LOSS 0.1 /* of a packet, in each direction */
#endif
#define CONGESTION 0.2  /* a reply is held up */
#define REFLECTION 0.05 /* the link hands our own request back */
#define CROSSTALK 0.25  /* a reply comes for another ping, which runs in step with this one */
#define ROUND_TRIP_MS 20

/* Sets of the packets that the socket will get before the next request, in this order. */
enum { OVERDUE = 1, REFLECTED = 2, FOREIGN = 4, UNREACHABLE = 8, REPLY = 16 };

static unsigned arriving;
static bool reply_is_late;
static uint8_t request[PACKET_LEN], earlier_request[PACKET_LEN];
static struct sockaddr_in peer;
static uint64_t boot_seconds;
static unsigned uptime_ms;

pid_t getpid(void)
{
    static pid_t pid;
    static bool picked;

    if (!picked)
        pid = __VERIFIER_nondet_int();
    picked = true;
    return pid;
}

ssize_t getrandom(void *buffer, size_t len, unsigned flags)
{
    (void)flags;
    for (size_t i = 0; i < len; i++)
        ((uint8_t *)buffer)[i] = __VERIFIER_nondet_uchar();
    return len;
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    (void)clock;
    now->tv_sec = boot_seconds + uptime_ms / 1000;
    now->tv_nsec = uptime_ms % 1000 * 1000000L;
    return 0;
}

int socket(int domain, int type, int protocol)
{
    (void)domain, (void)type, (void)protocol;
    boot_seconds = __VERIFIER_nondet_ulong();
    return 3;
}

int setsockopt(int fd, int level, int name, const void *value, socklen_t len)
{
    (void)fd, (void)level, (void)name, (void)value, (void)len;
    return 0;
}

int close(int fd)
{
    (void)fd;
    return 0;
}

ssize_t sendto(int fd, const void *packet, size_t len, int flags, const struct sockaddr *to, socklen_t to_len)
{
    (void)fd, (void)flags, (void)to_len;
    reward(1);
    memcpy(&peer, to, sizeof peer);
    memcpy(earlier_request, request, sizeof request);
    memcpy(request, packet, sizeof request);

    arriving = reply_is_late ? OVERDUE : 0;
    reply_is_late = false;
    if (coin(REFLECTION))
        arriving |= REFLECTED;
    if (coin(CROSSTALK))
        arriving |= FOREIGN;
    if (coin(LOSS)) {
        if (coin(0.5))
            arriving |= UNREACHABLE;
    } else if (!coin(LOSS)) {
        reply_is_late = coin(CONGESTION) && ndet(2);
        if (!reply_is_late)
            arriving |= REPLY;
    }
    return len;
}

int poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
    (void)count;
    if (arriving == 0)
        uptime_ms += timeout_ms;
    else if (arriving == REPLY)
        uptime_ms += ROUND_TRIP_MS;
    fds->revents = arriving ? POLLIN : 0;
    return arriving != 0;
}

static void put_ip_header(void *buffer, size_t payload_len)
{
    struct ip *ip = memset(buffer, 0, sizeof *ip);

    ip->ip_v = IPVERSION;
    ip->ip_hl = sizeof *ip >> 2;
    ip->ip_len = htons(sizeof *ip + payload_len);
    ip->ip_ttl = 57;
    ip->ip_p = IPPROTO_ICMP;
    ip->ip_src = peer.sin_addr;
}

ssize_t recvfrom(int fd, void *buffer, size_t size, int flags, struct sockaddr *from, socklen_t *from_len)
{
    uint8_t *body = (uint8_t *)buffer + sizeof(struct ip);
    struct icmp *icp = (struct icmp *)body;
    unsigned next = arriving & -arriving;
    size_t len = next == UNREACHABLE ? ICMP_ADVLENMIN : PACKET_LEN;

    (void)fd, (void)size, (void)flags;
    arriving &= ~next;
    if (next == UNREACHABLE) {
        memset(icp, 0, ICMP_MINLEN);
        icp->icmp_type = ICMP_UNREACH;
        put_ip_header(&icp->icmp_ip, PACKET_LEN);
        memcpy(body + ICMP_MINLEN + sizeof(struct ip), request, ICMP_MINLEN);
    } else {
        memcpy(body, next == OVERDUE ? earlier_request : request, PACKET_LEN);
        if (next != REFLECTED)
            icp->icmp_type = ICMP_ECHOREPLY;
        if (next == FOREIGN) {
            uint16_t id = __VERIFIER_nondet_ushort();
            icp->icmp_id = id == icp->icmp_id ? ~id : id;
        }
    }
    icp->icmp_cksum = 0;
    icp->icmp_cksum = in_cksum(body, len);
    put_ip_header(buffer, len);
    memcpy(from, &peer, sizeof peer);
    *from_len = sizeof peer;
    return sizeof(struct ip) + len;
}

// The client ignores every packet but the reply to its latest request, so requests succeed independently.
// One goes unanswered with probability q = 1 - 0.9 * 0.9 * 0.8 = 0.352 if the adversary makes every held-up
// reply late, and q = 1 - 0.9 * 0.9 = 0.19 if it makes none late.
//
// RUN: --prop 'Pmax fail'
// ENGINE: game
// VALUE: 0.055145106767872
// WHY: fewer than 2 of 5 succeed, q^5 + 5 (1 - q) q^4 with q = 0.352
//
// RUN: --prop 'Pmin fail'
// ENGINE: game
// VALUE: 0.0055256104
// WHY: the same with q = 0.19
//
// RUN: --prop Rmax -D WANTED=1
// ENGINE: game
// VALUE: 1.534870409216
// WHY: the requests until one is answered, 1 + q + q^2 + q^3 + q^4 with q = 0.352
//
// RUN: --prop 'Emin ntransmitted'
// ENGINE: game
// VALUE: 2.46200837
// WHY: request k + 1 is sent if fewer than 2 of k succeed, the sum of q^k + k (1 - q) q^(k-1) for k < 5, q = 0.19

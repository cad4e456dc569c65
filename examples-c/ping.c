/* ping: send ICMP echo requests until the host has answered often enough.
 *
 *     qprover ping.c --prop 'Pmax fail'
 *     qprover ping.c ping.props
 *     qprover --print-header > qprover.h && cc -I. ping.c -o ping && QPROVER_SEED=7 ./ping -v -R -c 9 -n 9
 *
 * The first part is the client, written against the usual system calls. The second part defines those
 * calls, as a lossy network, so a native run opens no socket either. qprover passes no arguments, so it
 * verifies the default settings. */
#include <arpa/inet.h>
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/ip.h>
#include <netinet/ip_icmp.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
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

#define DEFAULT_HOST 0xc0000201 /* 192.0.2.1 */
#define MAX_IP_HEADER 60
#define MAX_DATA 1472 /* fills an Ethernet frame */
#define MAX_PACKET (ICMP_MINLEN + MAX_DATA)
#define MAX_PATTERN 16
#define MAX_SECONDS 86400
#define HISTORY 32 /* the latest requests, for which a duplicate can be told from a late reply */
#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { EXIT_ALIVE, EXIT_DOWN, EXIT_TROUBLE };

static struct {
    int count, wanted;
    unsigned interval_ms, timeout_ms;
    unsigned deadline_ms; /* 0 for none */
    size_t data_len;
    uint8_t pattern[MAX_PATTERN];
    size_t pattern_len; /* 0 for random data */
    int ttl, tos;
    int ip_option; /* IPOPT_RR, IPOPT_TS or 0 */
    bool dont_fragment, audible, dated, quiet, verbose;
    const char *source;
} settings = {
    .count = PROBES,
    .wanted = WANTED,
    .interval_ms = 1000,
    .timeout_ms = 1000,
    .data_len = 56,
    .ttl = IPDEFTTL,
};

/* The latest request. One is outstanding at a time, and a reply after its time-out does not count. */
static struct {
    uint16_t seq;
    uint64_t sent_us;
    enum { WAITING, ANSWERED, REFUSED, TIMED_OUT } state;
} probe;

bool fail; /* the host is reported as down */
int ntransmitted, nreceived;
int nduplicates, nlate, nerrors, ndamaged;

static struct {
    int samples;
    uint64_t min_us, max_us, sum_us, sum_of_squares;
} rtt;

static struct sockaddr_in target;
static uint16_t ident;
static uint8_t payload[MAX_DATA];
static uint32_t answered; /* bit i is set if the request i before the latest had a reply */
static uint64_t started_us;
static volatile sig_atomic_t interrupted, status_wanted;

/* ---- The command line ---- */

static _Noreturn void usage(int status)
{
    fputs("usage: ping [OPTION]... [HOST]\n"
          "  -c COUNT    send at most COUNT requests\n"
          "  -n COUNT    stop at COUNT replies; with fewer, the host is down\n"
          "  -i SECONDS  the time between requests\n"
          "  -W SECONDS  the time to wait for each reply\n"
          "  -w SECONDS  the time after which to stop in any case\n"
          "  -s SIZE     the bytes of data in a request\n"
          "  -p HEX      fill the data with up to 16 bytes, repeated\n"
          "  -t TTL      the time to live\n"
          "  -Q TOS      the type of service\n"
          "  -S HOST     the source address\n"
          "  -F          forbid fragmentation\n"
          "  -R          record the route\n"
          "  -T          record a time stamp at each hop\n"
          "  -a          ring the bell at each reply\n"
          "  -D          start each line with the time since the start\n"
          "  -q          print the statistics alone\n"
          "  -v          also print the packets that are ignored\n"
          "  -h          print this help\n",
          status == EXIT_SUCCESS ? stdout : stderr);
    exit(status);
}

static int parse_number(const char *text, const char *what, int least, int most)
{
    char *end;
    long value;

    errno = 0;
    value = strtol(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    if (end == text || *end != '\0')
        errx(EXIT_TROUBLE, "the %s is not a number: '%s'", what, text);
    if (errno == ERANGE || value < least || value > most)
        errx(EXIT_TROUBLE, "the %s must be from %d to %d", what, least, most);
    return value;
}

/* Decimal seconds as milliseconds. Unlike strtod, this reads the same in every locale. */
static unsigned parse_seconds(const char *text, const char *what)
{
    const char *next = text;
    uint64_t ms = 0;

    for (; isdigit((unsigned char)*next); next++)
        if (ms <= MAX_SECONDS * 1000)
            ms = ms * 10 + (*next - '0') * 1000;
    if (*next == '.') {
        next++;
        for (unsigned weight = 100; isdigit((unsigned char)*next); weight /= 10)
            ms += (*next++ - '0') * weight;
    }
    if (*next != '\0')
        errx(EXIT_TROUBLE, "the %s is not a number of seconds: '%s'", what, text);
    if (ms == 0 || ms > MAX_SECONDS * 1000)
        errx(EXIT_TROUBLE, "the %s must be from 0.001 to %d seconds", what, MAX_SECONDS);
    return ms;
}

static void parse_pattern(const char *text)
{
    size_t digits = strlen(text);

    if (digits == 0 || digits % 2 != 0 || strspn(text, "0123456789abcdefABCDEF") != digits)
        errx(EXIT_TROUBLE, "the pattern must be pairs of hexadecimal digits: '%s'", text);
    if (digits / 2 > MAX_PATTERN)
        errx(EXIT_TROUBLE, "the pattern may have at most %d bytes", MAX_PATTERN);
    settings.pattern_len = digits / 2;
    for (size_t i = 0; i < settings.pattern_len; i++) {
        char pair[] = {text[2 * i], text[2 * i + 1], '\0'};

        settings.pattern[i] = strtol(pair, NULL, 16);
    }
}

static void choose_ip_option(int option)
{
    if (settings.ip_option != 0 && settings.ip_option != option)
        errx(EXIT_TROUBLE, "an IP header has no room for both -R and -T");
    settings.ip_option = option;
}

static struct in_addr resolve(const char *host)
{
    struct addrinfo hints = {.ai_family = AF_INET, .ai_socktype = SOCK_RAW}, *found;
    struct in_addr address;
    int problem;

    if (inet_pton(AF_INET, host, &address) == 1)
        return address;
    problem = getaddrinfo(host, NULL, &hints, &found);
    if (problem != 0)
        errx(EXIT_TROUBLE, "%s: %s", host, gai_strerror(problem));
    address = ((struct sockaddr_in *)found->ai_addr)->sin_addr;
    freeaddrinfo(found);
    return address;
}

static void parse_arguments(int argc, char **argv)
{
    int option;

    while ((option = getopt(argc, argv, "ac:DFhi:n:p:Q:qRS:s:Tt:vW:w:")) != -1) {
        switch (option) {
        case 'a':
            settings.audible = true;
            break;
        case 'c':
            settings.count = parse_number(optarg, "count", 1, INT_MAX);
            break;
        case 'D':
            settings.dated = true;
            break;
        case 'F':
            settings.dont_fragment = true;
            break;
        case 'h':
            usage(EXIT_SUCCESS);
        case 'i':
            settings.interval_ms = parse_seconds(optarg, "interval");
            break;
        case 'n':
            settings.wanted = parse_number(optarg, "number of replies", 1, INT_MAX);
            break;
        case 'p':
            parse_pattern(optarg);
            break;
        case 'Q':
            settings.tos = parse_number(optarg, "type of service", 0, UINT8_MAX);
            break;
        case 'q':
            settings.quiet = true;
            break;
        case 'R':
            choose_ip_option(IPOPT_RR);
            break;
        case 'S':
            settings.source = optarg;
            break;
        case 's':
            settings.data_len = parse_number(optarg, "size", 0, MAX_DATA);
            break;
        case 'T':
            choose_ip_option(IPOPT_TS);
            break;
        case 't':
            settings.ttl = parse_number(optarg, "time to live", 1, MAXTTL);
            break;
        case 'v':
            settings.verbose = true;
            break;
        case 'W':
            settings.timeout_ms = parse_seconds(optarg, "time-out");
            break;
        case 'w':
            settings.deadline_ms = parse_seconds(optarg, "deadline");
            break;
        default:
            usage(EXIT_TROUBLE);
        }
    }
    if (argc - optind > 1)
        usage(EXIT_TROUBLE);
    if (optind < argc)
        target.sin_addr = resolve(argv[optind]);
    if (settings.wanted > settings.count)
        settings.wanted = settings.count;
}

/* ---- Time and signals ---- */

static uint64_t now_us(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* What is left of a span, in milliseconds. Only differences of times are compared, so the clock may wrap. */
static unsigned remaining_ms(uint64_t since_us, unsigned span_ms)
{
    uint64_t elapsed_ms = (now_us() - since_us) / 1000;

    return elapsed_ms < span_ms ? span_ms - elapsed_ms : 0;
}

static unsigned until_deadline_ms(void)
{
    return settings.deadline_ms ? remaining_ms(started_us, settings.deadline_ms) : UINT_MAX;
}

static bool must_stop(void)
{
    return interrupted || until_deadline_ms() == 0;
}

static void on_signal(int number)
{
    if (number == SIGQUIT)
        status_wanted = true;
    else
        interrupted = true;
}

static void catch_signals(void)
{
    struct sigaction action = {.sa_handler = on_signal};

    sigemptyset(&action.sa_mask);
    if (sigaction(SIGINT, &action, NULL) < 0 || sigaction(SIGQUIT, &action, NULL) < 0)
        err(EXIT_TROUBLE, "sigaction");
}

/* ---- Statistics ---- */

static void record_rtt(uint64_t us)
{
    if (rtt.samples == 0 || us < rtt.min_us)
        rtt.min_us = us;
    if (us > rtt.max_us)
        rtt.max_us = us;
    rtt.sum_us += us;
    rtt.sum_of_squares += us * us;
    rtt.samples++;
}

/* Rounded down, and found a bit at a time. */
static uint32_t square_root(uint64_t square)
{
    uint64_t root = 0;

    for (int bit = 31; bit >= 0; bit--) {
        uint64_t larger = root | 1ull << bit;

        root = larger * larger <= square ? larger : root;
    }
    return root;
}

static void print_rtt(FILE *stream)
{
    uint64_t mean, variance;

    if (rtt.samples == 0)
        return;
    mean = rtt.sum_us / rtt.samples;
    variance = rtt.sum_of_squares / rtt.samples - mean * mean;
    fprintf(stream, "rtt min/avg/max/mdev = %.3f/%.3f/%.3f/%.3f ms\n", rtt.min_us / 1e3, mean / 1e3,
            rtt.max_us / 1e3, square_root(variance) / 1e3);
}

static void print_counts(FILE *stream)
{
    fprintf(stream, "%d packets transmitted, %d received, ", ntransmitted, nreceived);
    if (nduplicates)
        fprintf(stream, "+%d duplicates, ", nduplicates);
    if (nlate)
        fprintf(stream, "+%d late, ", nlate);
    if (ndamaged)
        fprintf(stream, "+%d damaged, ", ndamaged);
    if (nerrors)
        fprintf(stream, "+%d errors, ", nerrors);
    if (ntransmitted)
        fprintf(stream, "%.0f%% packet loss, ", 100.0 * (ntransmitted - nreceived) / ntransmitted);
    fprintf(stream, "time %.0f ms\n", (now_us() - started_us) / 1e3);
}

/* ---- Describing packets ---- */

static void begin_line(void)
{
    if (settings.dated)
        printf("[%.6f] ", (now_us() - started_us) / 1e6);
}

static void print_ignored(const struct ip *ip, const char *reason)
{
    if (!settings.verbose)
        return;
    begin_line();
    printf("Ignored a packet from %s: %s\n", inet_ntoa(ip->ip_src), reason);
}

/* Both options that routers fill in start with a type, a length and the place of the first free byte,
 * counted from 1. Their slots have 4 bytes. */
static void print_slots(const uint8_t *option, size_t first_slot)
{
    size_t len = option[IPOPT_OLEN], free_place = option[IPOPT_OFFSET];
    bool is_route = option[IPOPT_OPTVAL] == IPOPT_RR;

    fputs(is_route ? "RR:" : "TS:", stdout);
    for (size_t at = first_slot; at + 4 <= len && at + 4 < free_place; at += 4) {
        struct in_addr slot;

        memcpy(&slot, option + at, sizeof slot);
        if (is_route)
            printf(" %s", inet_ntoa(slot));
        else
            printf(" %u", ntohl(slot.s_addr));
    }
    putchar('\n');
}

static void print_ip_options(const struct ip *ip)
{
    const uint8_t *option = (const uint8_t *)(ip + 1);
    size_t left = (ip->ip_hl << 2) - sizeof *ip;

    while (left > 0 && *option != IPOPT_EOL) {
        size_t len = 1;

        if (*option != IPOPT_NOP) {
            if (left <= IPOPT_OLEN || option[IPOPT_OLEN] <= IPOPT_OLEN || option[IPOPT_OLEN] > left) {
                puts("Malformed IP option");
                return;
            }
            len = option[IPOPT_OLEN];
            if (*option == IPOPT_RR && len > IPOPT_OFFSET)
                print_slots(option, IPOPT_MINOFF - 1);
            else if (*option == IPOPT_TS && len > IPOPT_OFFSET)
                print_slots(option, IPOPT_MINOFF);
            else
                printf("IP option %u, of %zu bytes\n", *option, len);
        }
        option += len;
        left -= len;
    }
}

static void print_ip_header(const struct ip *ip)
{
    printf("  version %u, header %u, tos 0x%02x, length %u, id %u, ttl %u, protocol %u, ", ip->ip_v,
           ip->ip_hl << 2, ip->ip_tos, ntohs(ip->ip_len), ntohs(ip->ip_id), ip->ip_ttl, ip->ip_p);
    printf("from %s ", inet_ntoa(ip->ip_src));
    printf("to %s\n", inet_ntoa(ip->ip_dst));
}

static void print_error(const struct icmp *icp)
{
    static const char *const unreachable[] = {
        [ICMP_UNREACH_NET] = "no route to the network",
        [ICMP_UNREACH_HOST] = "no route to the host",
        [ICMP_UNREACH_PROTOCOL] = "the protocol is not served",
        [ICMP_UNREACH_PORT] = "the port is closed",
        [ICMP_UNREACH_SRCFAIL] = "the source route failed",
        [ICMP_UNREACH_NET_UNKNOWN] = "the network is unknown",
        [ICMP_UNREACH_HOST_UNKNOWN] = "the host is unknown",
        [ICMP_UNREACH_NET_PROHIB] = "the network is prohibited",
        [ICMP_UNREACH_HOST_PROHIB] = "the host is prohibited",
        [ICMP_UNREACH_FILTER_PROHIB] = "a filter dropped the packet",
    };

    switch (icp->icmp_type) {
    case ICMP_UNREACH:
        if (icp->icmp_code == ICMP_UNREACH_NEEDFRAG)
            printf("Fragmentation needed, mtu=%u\n", ntohs(icp->icmp_nextmtu));
        else if (icp->icmp_code < LENGTH(unreachable) && unreachable[icp->icmp_code])
            printf("Destination unreachable: %s\n", unreachable[icp->icmp_code]);
        else
            printf("Destination unreachable: code %u\n", icp->icmp_code);
        break;
    case ICMP_TIMXCEED:
        puts(icp->icmp_code == ICMP_TIMXCEED_REASS ? "Reassembly time exceeded" : "Time to live exceeded");
        break;
    case ICMP_PARAMPROB:
        printf("Parameter problem at byte %u\n", icp->icmp_pptr);
        break;
    case ICMP_REDIRECT:
        printf("Redirect to %s\n", inet_ntoa(icp->icmp_gwaddr));
        break;
    case ICMP_SOURCEQUENCH:
        puts("Source quench");
        break;
    }
}

/* ---- Sending ---- */

/* The Internet checksum: the complement of the one's complement sum of 16-bit words. That sum does not
 * depend on the byte order, so the result is stored as it is. Over an intact packet it is 0. */
static uint16_t in_cksum(const void *data, size_t len)
{
    const uint16_t __attribute__((may_alias)) *word = data;
    uint32_t sum = 0;

    for (; len > 1; len -= 2)
        sum += *word++;
    if (len == 1)
        sum += htons(*(const uint8_t *)word << 8);
    sum = (sum >> 16) + (sum & 0xffff);
    sum += sum >> 16;
    return ~sum;
}

static void set_ip_option(int fd, int name, int value, const char *what)
{
    if (setsockopt(fd, IPPROTO_IP, name, &value, sizeof value) < 0)
        err(EXIT_TROUBLE, "cannot set %s", what);
}

/* Asks routers to fill all the room that a header has for options. */
static void request_slots(int fd, int type)
{
    uint8_t option[MAX_IPOPTLEN] = {type};
    size_t first_slot = type == IPOPT_RR ? IPOPT_MINOFF - 1 : IPOPT_MINOFF;

    option[IPOPT_OLEN] = first_slot + (sizeof option - first_slot) / 4 * 4;
    option[IPOPT_OFFSET] = first_slot + 1;
    if (setsockopt(fd, IPPROTO_IP, IP_OPTIONS, option, sizeof option) < 0)
        err(EXIT_TROUBLE, "cannot set the IP options");
}

static int open_socket(void)
{
    int fd = socket(AF_INET, SOCK_RAW, IPPROTO_ICMP);

    if (fd < 0)
        err(EXIT_TROUBLE, "socket");
    set_ip_option(fd, IP_TTL, settings.ttl, "the time to live");
    if (settings.tos)
        set_ip_option(fd, IP_TOS, settings.tos, "the type of service");
    if (settings.dont_fragment)
        set_ip_option(fd, IP_MTU_DISCOVER, IP_PMTUDISC_DO, "the flag against fragmentation");
    if (settings.ip_option)
        request_slots(fd, settings.ip_option);
    if (settings.source) {
        struct sockaddr_in source = {.sin_family = AF_INET, .sin_addr = resolve(settings.source)};

        if (bind(fd, (struct sockaddr *)&source, sizeof source) < 0)
            err(EXIT_TROUBLE, "cannot send from %s", settings.source);
    }
    return fd;
}

/* The data start with the time of sending if they have room for it. The host sends that back, so the
 * round-trip time needs no table. */
static size_t stamp_len(void)
{
    return settings.data_len >= sizeof probe.sent_us ? sizeof probe.sent_us : 0;
}

static void fill_payload(void)
{
    size_t len = settings.data_len - stamp_len();

    if (settings.pattern_len > 0) {
        for (size_t i = 0; i < len; i++)
            payload[i] = settings.pattern[i % settings.pattern_len];
    } else if (getrandom(payload, len, 0) != (ssize_t)len) {
        err(EXIT_TROUBLE, "getrandom");
    }
}

static void send_probe(int fd)
{
    uint8_t packet[MAX_PACKET] __attribute__((aligned(8)));
    struct icmp *icp = (struct icmp *)packet;
    size_t len = ICMP_MINLEN + settings.data_len;

    probe.seq++;
    probe.sent_us = now_us();
    probe.state = WAITING;
    answered <<= 1;

    icp->icmp_type = ICMP_ECHO;
    icp->icmp_code = 0;
    icp->icmp_cksum = 0;
    icp->icmp_id = htons(ident);
    icp->icmp_seq = htons(probe.seq);
    memcpy(packet + ICMP_MINLEN, &probe.sent_us, stamp_len());
    memcpy(packet + ICMP_MINLEN + stamp_len(), payload, settings.data_len - stamp_len());
    icp->icmp_cksum = in_cksum(packet, len);

    if (sendto(fd, packet, len, 0, (struct sockaddr *)&target, sizeof target) < 0) {
        warn("sendto");
        nerrors++;
        probe.state = REFUSED;
    }
    ntransmitted++;
}

/* ---- Receiving ---- */

/* Damage can leave the checksum right, as when two words change places. */
static void compare_data(const uint8_t *data)
{
    for (size_t i = 0; i < settings.data_len - stamp_len(); i++) {
        if (data[stamp_len() + i] != payload[i]) {
            printf("  byte %zu of the data is 0x%02x, but 0x%02x was sent\n", stamp_len() + i,
                   data[stamp_len() + i], payload[i]);
            return;
        }
    }
}

static void accept_reply(const struct ip *ip, const struct icmp *icp, size_t len)
{
    const uint8_t *data = (const uint8_t *)icp + ICMP_MINLEN;
    uint64_t sent_us = probe.sent_us, rtt_us;

    memcpy(&sent_us, data, stamp_len());
    rtt_us = now_us() - sent_us;
    record_rtt(rtt_us);
    probe.state = ANSWERED;
    answered |= 1;
    nreceived++;

    if (settings.audible)
        putchar('\a');
    if (settings.quiet)
        return;
    begin_line();
    printf("%zu bytes from %s: icmp_seq=%u ttl=%u time=%.3f ms\n", len, inet_ntoa(ip->ip_src), probe.seq,
           ip->ip_ttl, rtt_us / 1e3);
    compare_data(data);
    print_ip_options(ip);
}

/* A reply to a request that is no longer outstanding. */
static void note_surplus(const struct ip *ip, uint16_t seq)
{
    uint16_t age = probe.seq - seq;
    bool is_duplicate = age < HISTORY && (answered >> age & 1);

    if (is_duplicate)
        nduplicates++;
    else
        nlate++;
    if (age < HISTORY)
        answered |= 1u << age;
    if (settings.quiet)
        return;
    begin_line();
    printf("%s reply from %s: icmp_seq=%u\n", is_duplicate ? "Duplicate" : "Late", inet_ntoa(ip->ip_src),
           seq);
}

static void handle_reply(const struct ip *ip, const struct icmp *icp, size_t len)
{
    if (ntohs(icp->icmp_id) != ident) {
        print_ignored(ip, "it is for another ping");
    } else if (in_cksum(icp, len) != 0) {
        ndamaged++;
        print_ignored(ip, "its checksum is wrong");
    } else if (len < ICMP_MINLEN + settings.data_len) {
        ndamaged++;
        print_ignored(ip, "it is truncated");
    } else if (ntohs(icp->icmp_seq) != probe.seq || probe.state != WAITING) {
        note_surplus(ip, ntohs(icp->icmp_seq));
    } else {
        accept_reply(ip, icp, len);
    }
}

/* An ICMP error quotes the IP header and the first 8 bytes of the packet that caused it. This is that
 * packet, if it is a request of ours. */
static const struct icmp *quoted_request(const struct icmp *icp, size_t len)
{
    const struct ip *inner = &icp->icmp_ip;
    const struct icmp *quoted;

    if (len < ICMP_ADVLENMIN || len < (size_t)ICMP_ADVLEN(icp))
        return NULL;
    if (inner->ip_p != IPPROTO_ICMP || inner->ip_dst.s_addr != target.sin_addr.s_addr)
        return NULL;
    quoted = (const struct icmp *)((const uint8_t *)inner + (inner->ip_hl << 2));
    return quoted->icmp_type == ICMP_ECHO && quoted->icmp_id == htons(ident) ? quoted : NULL;
}

static void handle_error(const struct ip *ip, const struct icmp *icp, size_t len)
{
    const struct icmp *quoted = quoted_request(icp, len);
    bool is_advice = icp->icmp_type == ICMP_REDIRECT || icp->icmp_type == ICMP_SOURCEQUENCH;

    if (!quoted || in_cksum(icp, len)) {
        print_ignored(ip, "it reports on no request of ours");
        return;
    }
    if (!is_advice) {
        nerrors++;
        if (ntohs(quoted->icmp_seq) == probe.seq && probe.state == WAITING)
            probe.state = REFUSED;
    }
    if (settings.quiet)
        return;
    begin_line();
    printf("From %s: icmp_seq=%u ", inet_ntoa(ip->ip_src), ntohs(quoted->icmp_seq));
    print_error(icp);
    if (settings.verbose)
        print_ip_header(&icp->icmp_ip);
}

static bool is_error(uint8_t type)
{
    return type == ICMP_UNREACH || type == ICMP_SOURCEQUENCH || type == ICMP_REDIRECT ||
           type == ICMP_TIMXCEED || type == ICMP_PARAMPROB;
}

/* A raw socket gets every ICMP packet that reaches the machine, whoever it is for. */
static void receive_packet(int fd)
{
    uint8_t packet[MAX_IP_HEADER + MAX_PACKET] __attribute__((aligned(8)));
    const struct ip *ip = (const struct ip *)packet;
    const struct icmp *icp;
    size_t hlen;
    ssize_t len = recv(fd, packet, sizeof packet, MSG_DONTWAIT);

    if (len < 0 && errno != EINTR && errno != EAGAIN)
        err(EXIT_TROUBLE, "recv");
    if (len < (ssize_t)sizeof *ip || ip->ip_v != IPVERSION)
        return;
    hlen = ip->ip_hl << 2;
    if (hlen < sizeof *ip || (size_t)len < hlen + ICMP_MINLEN) {
        print_ignored(ip, "it is too short");
        return;
    }
    icp = (const struct icmp *)(packet + hlen);
    if (is_error(icp->icmp_type))
        handle_error(ip, icp, len - hlen);
    else if (icp->icmp_type != ICMP_ECHOREPLY)
        print_ignored(ip, "it is no echo reply");
    else
        handle_reply(ip, icp, len - hlen);
}

/* Waits for one packet or signal. False once the span since the latest request is over. */
static bool listen_within(int fd, unsigned span_ms)
{
    struct pollfd readable = {.fd = fd, .events = POLLIN};
    unsigned wait_ms = remaining_ms(probe.sent_us, span_ms), limit_ms = until_deadline_ms();
    int ready;

    if (wait_ms == 0 || must_stop())
        return false;
    ready = poll(&readable, 1, wait_ms < limit_ms ? wait_ms : limit_ms);
    if (ready < 0 && errno != EINTR)
        err(EXIT_TROUBLE, "poll");
    if (ready > 0)
        receive_packet(fd);
    if (status_wanted) {
        status_wanted = false;
        print_counts(stderr);
        print_rtt(stderr);
    }
    return true;
}

static void await_reply(int fd)
{
    while (probe.state == WAITING)
        if (!listen_within(fd, settings.timeout_ms))
            probe.state = TIMED_OUT;
    if (probe.state == TIMED_OUT && !settings.quiet && !must_stop()) {
        begin_line();
        printf("Request timeout for icmp_seq %u\n", probe.seq);
    }
}

int main(int argc, char **argv)
{
    int fd;

    target.sin_family = AF_INET;
    target.sin_addr.s_addr = htonl(DEFAULT_HOST);
    if (argc > 1)
        parse_arguments(argc, argv);

    fd = open_socket();
    ident = getpid() & 0xffff;
    fill_payload();
    catch_signals();

    printf("PING %s: %zu data bytes\n", inet_ntoa(target.sin_addr), settings.data_len);
    started_us = now_us();
    while (!must_stop()) {
        send_probe(fd);
        await_reply(fd);
        if (nreceived >= settings.wanted || ntransmitted >= settings.count)
            break;
        while (listen_within(fd, settings.interval_ms))
            continue;
    }
    close(fd);

    printf("--- %s ping statistics ---\n", inet_ntoa(target.sin_addr));
    print_counts(stdout);
    print_rtt(stdout);
    fail = nreceived < settings.wanted;
    return fail ? EXIT_DOWN : EXIT_ALIVE;
}

/* ==== The kernel, the network and the host ====
 *
 * Chance decides what is lost, damaged, doubled or held up, and what else arrives. The adversary picks the
 * process id, the clock's start, the data and other pings' ids, each at full width, and whether a reply that
 * is held up comes only after the next request. With -D NARROW each wide choice has two values, so that the
 * explicit engine can list them. */

#ifndef LOSS
#define LOSS 0.1 /* a packet does not arrive intact, in each direction */
#endif
#ifndef IMPATIENCE
#define IMPATIENCE 0 /* the user presses Ctrl-C after a request that got no reply */
#endif
#define REPORTING 0.5    /* a router reports a request that it lost */
#define DAMAGE 0.5       /* a reply that is not intact arrives all the same, with a bit flipped */
#define CONGESTION 0.2   /* a reply is held up */
#define DUPLICATION 0.05 /* a reply that comes in time comes twice */
#define REFLECTION 0.05  /* the link hands our own request back */
#define CROSSTALK 0.25   /* a reply comes for another ping, which runs in step with this one */

#define ROUND_TRIP_MS 20
#define ROUTERS 3
#define PATH_MTU 1400
#define OWN_ADDRESS 0xc6336407  /* 198.51.100.7 */
#define FIRST_ROUTER 0xcb007101 /* 203.0.113.1, and the others count up from it */

#ifdef NARROW
#define ANY(type, one, other) (ndet(2) ? (one) : (other))
#else
#define ANY(type, one, other) __VERIFIER_nondet_##type()
#endif

/* What may arrive between one request and the next, in this order. */
enum arrival { NOTHING, OVERDUE, REFLECTED, FOREIGN, RESPONSE, DUPLICATE };

static struct {
    uint64_t boot_seconds, uptime_ms;
    int ttl, tos, fragmentation;
    size_t options_len;
} kernel;

static struct {
    struct in_addr host;
    size_t len;
    enum { LOST, NO_ROUTE, EXPIRED, TOO_BIG, DAMAGED, LATE, DELIVERED } fate; /* of the latest request */
    enum arrival next;  /* the first of them that is yet to be decided */
    enum arrival ready; /* what waits in the socket */
} network;

static uint8_t ip_options[MAX_IPOPTLEN], request[MAX_PACKET], late_request[MAX_PACKET];

pid_t getpid(void)
{
    static pid_t pid;
    static bool picked;

    if (!picked)
        pid = ANY(int, 4242, 0x1ffff);
    picked = true;
    return pid;
}

ssize_t getrandom(void *buffer, size_t len, unsigned flags)
{
    (void)flags;
#ifdef NARROW
    memset(buffer, ANY(uchar, 0x00, 0xfb), len);
#else
    for (size_t i = 0; i < len; i++)
        ((uint8_t *)buffer)[i] = __VERIFIER_nondet_uchar();
#endif
    return len;
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    (void)clock;
    now->tv_sec = kernel.boot_seconds + kernel.uptime_ms / 1000;
    now->tv_nsec = kernel.uptime_ms % 1000 * 1000000;
    return 0;
}

/* The resolver knows one name. */
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints, struct addrinfo **found)
{
    static struct sockaddr_in address = {.sin_family = AF_INET};
    static struct addrinfo entry = {.ai_addr = (struct sockaddr *)&address, .ai_addrlen = sizeof address};

    (void)service, (void)hints;
    address.sin_addr.s_addr = htonl(DEFAULT_HOST);
    *found = &entry;
    return strcmp(name, "host.example") == 0 ? 0 : EAI_NONAME;
}

void freeaddrinfo(struct addrinfo *found)
{
    (void)found;
}

int socket(int domain, int type, int protocol)
{
    (void)domain, (void)type, (void)protocol;
    kernel.boot_seconds = ANY(ulong, 1, UINT64_MAX / 1000000 - 1);
    return 3;
}

int setsockopt(int fd, int level, int name, const void *value, socklen_t len)
{
    (void)fd, (void)level;
    if (name == IP_OPTIONS) {
        memcpy(ip_options, value, len);
        kernel.options_len = len;
    } else if (name == IP_TTL) {
        kernel.ttl = *(const int *)value;
    } else if (name == IP_TOS) {
        kernel.tos = *(const int *)value;
    } else if (name == IP_MTU_DISCOVER) {
        kernel.fragmentation = *(const int *)value;
    }
    return 0;
}

int bind(int fd, const struct sockaddr *address, socklen_t len)
{
    (void)fd, (void)len;
    if (((const struct sockaddr_in *)address)->sin_addr.s_addr == htonl(OWN_ADDRESS))
        return 0;
    errno = EADDRNOTAVAIL;
    return -1;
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
    network.host = ((const struct sockaddr_in *)to)->sin_addr;
    network.len = len;
    memcpy(late_request, request, len);
    memcpy(request, packet, len);
    network.next = network.fate == LATE ? OVERDUE : REFLECTED;
    network.fate = LOST;
    return len;
}

static void decide_fate(void)
{
    size_t size = sizeof(struct ip) + kernel.options_len + network.len;

    if (kernel.ttl <= ROUTERS)
        network.fate = EXPIRED;
    else if (kernel.fragmentation == IP_PMTUDISC_DO && size > PATH_MTU)
        network.fate = TOO_BIG;
    else if (coin(LOSS))
        network.fate = coin(REPORTING) ? NO_ROUTE : LOST;
    else if (coin(LOSS))
        network.fate = coin(DAMAGE) ? DAMAGED : LOST;
    else
        network.fate = coin(CONGESTION) && ndet(2) ? LATE : DELIVERED;
}

static bool arrives(enum arrival arrival)
{
    switch (arrival) {
    case REFLECTED:
        return coin(REFLECTION);
    case FOREIGN:
        return coin(CROSSTALK);
    case RESPONSE:
        decide_fate();
        return network.fate != LOST && network.fate != LATE;
    case DUPLICATE:
        return network.fate == DELIVERED && coin(DUPLICATION);
    default:
        return true;
    }
}

static void pass_time(int ms)
{
    kernel.uptime_ms += ms;
    named_reward("ms", ms);
}

int poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
    (void)count;
    for (; network.ready == NOTHING && network.next <= DUPLICATE; network.next++) {
        if (network.next == RESPONSE && timeout_ms <= ROUND_TRIP_MS)
            break;
        if (arrives(network.next))
            network.ready = network.next;
    }
    fds->revents = network.ready == NOTHING ? 0 : POLLIN;
    if (network.ready == RESPONSE)
        pass_time(ROUND_TRIP_MS);
    if (network.ready != NOTHING)
        return 1;
    pass_time(timeout_ms);
    if (IMPATIENCE > 0 && network.fate != DELIVERED && coin(IMPATIENCE))
        raise(SIGINT);
    return 0;
}

static void put_ip_header(void *buffer, size_t hlen, size_t body_len, in_addr_t from, in_addr_t to)
{
    struct ip *ip = memset(buffer, 0, sizeof *ip);

    ip->ip_v = IPVERSION;
    ip->ip_hl = hlen >> 2;
    ip->ip_tos = kernel.tos;
    ip->ip_len = htons(hlen + body_len);
    ip->ip_ttl = IPDEFTTL - ROUTERS;
    ip->ip_p = IPPROTO_ICMP;
    ip->ip_src.s_addr = from;
    ip->ip_dst.s_addr = to;
}

/* Each router on the way out fills a slot of the request's option, and the host sends the option back. */
static void put_options(uint8_t *option)
{
    memcpy(option, ip_options, kernel.options_len);
    for (int hop = 0; hop < ROUTERS; hop++) {
        uint32_t slot = htonl(*option == IPOPT_RR ? FIRST_ROUTER + hop : kernel.uptime_ms + hop);

        memcpy(option + option[IPOPT_OFFSET] - 1, &slot, sizeof slot);
        option[IPOPT_OFFSET] += sizeof slot;
    }
}

static size_t put_error(uint8_t *buffer)
{
    uint8_t *body = buffer + sizeof(struct ip);
    struct icmp *icp = memset(body, 0, ICMP_MINLEN);
    int hop = network.fate == EXPIRED ? kernel.ttl : ROUTERS;

    icp->icmp_type = network.fate == EXPIRED ? ICMP_TIMXCEED : ICMP_UNREACH;
    if (network.fate == NO_ROUTE) {
        icp->icmp_code = ICMP_UNREACH_HOST;
    } else if (network.fate == TOO_BIG) {
        icp->icmp_code = ICMP_UNREACH_NEEDFRAG;
        icp->icmp_nextmtu = htons(PATH_MTU);
    }
    put_ip_header(&icp->icmp_ip, sizeof(struct ip), network.len, htonl(OWN_ADDRESS), network.host.s_addr);
    memcpy(body + ICMP_MINLEN + sizeof(struct ip), request, ICMP_MINLEN);
    icp->icmp_cksum = in_cksum(body, ICMP_ADVLENMIN);
    put_ip_header(buffer, sizeof(struct ip), ICMP_ADVLENMIN, htonl(FIRST_ROUTER + hop - 1),
                  htonl(OWN_ADDRESS));
    return sizeof(struct ip) + ICMP_ADVLENMIN;
}

static size_t put_echo(uint8_t *buffer, enum arrival arrival)
{
    size_t hlen = sizeof(struct ip) + kernel.options_len;
    struct icmp *icp = memcpy(buffer + hlen, arrival == OVERDUE ? late_request : request, network.len);

    if (arrival != REFLECTED)
        icp->icmp_type = ICMP_ECHOREPLY;
    if (arrival == FOREIGN) {
        uint16_t id = ANY(ushort, 7, 0xffff);

        icp->icmp_id = id == icp->icmp_id ? ~id : id;
    }
    icp->icmp_cksum = 0;
    icp->icmp_cksum = in_cksum(icp, network.len);
    if (arrival == RESPONSE && network.fate == DAMAGED)
        buffer[hlen + network.len - 1] ^= 0x04;
    put_ip_header(buffer, hlen, network.len, network.host.s_addr, htonl(OWN_ADDRESS));
    if (kernel.options_len > 0)
        put_options(buffer + sizeof(struct ip));
    return hlen + network.len;
}

ssize_t recv(int fd, void *buffer, size_t size, int flags)
{
    enum arrival arrival = network.ready;

    (void)fd, (void)size, (void)flags;
    network.ready = NOTHING;
    if (arrival == RESPONSE && network.fate != DELIVERED && network.fate != DAMAGED)
        return put_error(buffer);
    return put_echo(buffer, arrival);
}

// The client counts nothing but the first intact reply to its latest request, so requests succeed
// independently. One goes unanswered with probability q = 1 - 0.9 * 0.9 * 0.8 = 0.352 if the adversary makes
// every held-up reply late, and q = 1 - 0.9 * 0.9 = 0.19 if it makes none late. Fewer than 2 of k requests
// succeed with probability f(k) = q^k + k (1 - q) q^(k-1).
//
// RUN: --prop 'Pmax fail'
// ENGINE: game
// VALUE: 0.055145106767872
// WHY: f(5) with q = 0.352
// RUN: --prop 'Pmax fail' -D NARROW
// ENGINE: explicit
// VALUE: 0.055145106767872
//
// RUN: --prop 'Pmin fail'
// ENGINE: game
// VALUE: 0.0055256104
// WHY: f(5) with q = 0.19
// RUN: --prop 'Pmin fail' -D NARROW
// ENGINE: explicit
// VALUE: 0.0055256104
//
// RUN: --prop 'Rmax=? [ F nreceived > 0 || "end" ]'
// ENGINE: game
// VALUE: 1.534870409216
// WHY: 1 + q + q^2 + q^3 + q^4 with q = 0.352
// RUN: --prop 'Rmax=? [ F nreceived > 0 || "end" ]' -D NARROW
// ENGINE: explicit
// VALUE: 1.534870409216
//
// RUN: --prop 'Emin ntransmitted'
// ENGINE: game
// VALUE: 2.46200837
// WHY: request k + 1 is sent with probability f(k), so f(0) + ... + f(4) with q = 0.19
// RUN: --prop 'Emin ntransmitted' -D NARROW
// ENGINE: explicit
// VALUE: 2.46200837
//
// RUN: --prop 'R{"ms"}max'
// ENGINE: game
// VALUE: 2050.98114393505792
// WHY: a request takes 1000 ms, but the last just 20 if a reply or a router's report ends the wait, so
//      1000 (f(0) + ... + f(4)) - 980 (1 - f(5) + q^4 (1 - q) + 0.05 f(4)) with q = 0.352
// RUN: --prop 'R{"ms"}max' -D NARROW
// ENGINE: explicit
// VALUE: 2050.98114393505792
//
// RUN: --prop 'Pmin=? [ F{"ms"}<=2000 nreceived > 0 ]'
// ENGINE: game
// VALUE: 0.876096
// WHY: the third request is too late, so 1 - q^2 with q = 0.352
// RUN: --prop 'Pmin=? [ F{"ms"}<=2000 nreceived > 0 ]' -D NARROW
// ENGINE: explicit
// VALUE: 0.876096
//
// RUN: ping.props
// ENGINE: game
// VERDICT: holds
// WHY: f(5) is below 0.06, and a request counts once at most. Every other property converges too
// RUN: ping.props -D NARROW
// ENGINE: explicit
// VERDICT: holds
//
// RUN: --prop 'Pmax fail' -D IMPATIENCE=0.5
// ENGINE: game
// VALUE: 0.384112062889984
// WHY: the user bears each of k misses half the time, so 1 - the sum of (k + 1) (1 - q)^2 (q/2)^k for k < 4

/* tftp: put or get a file by the Trivial File Transfer Protocol (RFC 1350), with the options blksize,
 * timeout and tsize (RFC 2347, 2348 and 2349).
 *
 *     qprover tftp.c tftp.props
 *     qprover tftp.c --prop 'Pmax fail' -D REQUEST=RRQ
 *     qprover --print-header > qprover.h && cc -I. tftp.c -o tftp && QPROVER_SEED=7 ./tftp -v -g -b 300
 *
 * The first part is the client, written against the usual system calls. The second part defines those
 * calls, as a disk, a lossy network and a server, so a native run opens no socket and no file either.
 * qprover passes no arguments, so it verifies the default settings. */
#include <arpa/inet.h>
#include <arpa/tftp.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include <qprover.h>

#ifndef REQUEST
#define REQUEST WRQ /* to put the file, or RRQ to get it */
#endif
#ifndef NETASCII
#define NETASCII false
#endif
#ifndef TRIES
#define TRIES 4 /* the most times to send one packet */
#endif

#define OACK 6    /* the opcode that acknowledges options */
#define EOPTNEG 8 /* the error that refuses them */

#define DEFAULT_HOST 0xc0000201 /* 192.0.2.1 */
#define TFTP_PORT 69
#define HEADER_LEN 4
#define MIN_BLOCK 8
#define MAX_BLOCK 1468 /* fills an Ethernet frame */
#define MAX_REQUEST 512
#define MAX_BACKOFF 8 /* the wait grows to so many time-outs */
#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { EXIT_DONE, EXIT_FAILED, EXIT_TROUBLE };

/* What a packet that has come means for the one that is outstanding. */
enum verdict { IGNORED, ACCEPTED, OPTIONS_REFUSED, ABORTED, TIMED_OUT };

struct packet {
    size_t len;
    uint8_t bytes[HEADER_LEN + MAX_BLOCK + 1]; /* one to spare, which shows a block to be too long */
};

static struct {
    int request;
    const char *local, *remote;
    int block_size, timeout_s, tries;
    long max_size; /* of a file to get */
    bool netascii, negotiate, keep_partial, quiet, verbose;
} settings = {
    .request = REQUEST,
    .local = "boot.cfg",
    .remote = "boot.cfg",
    .block_size = 1024,
    .timeout_s = 1,
    .tries = TRIES,
    .max_size = LONG_MAX,
    .netascii = NETASCII,
    .negotiate = true,
};

static struct {
    int socket, file;
    struct sockaddr_in peer; /* its port is the server's transfer id once the request is established */
    size_t block_size;
    long size;          /* of the file, or -1 if it is not known */
    bool offered;       /* the request had options */
    bool fixed_timeout; /* the server agreed to ours */
} session;

bool established; /* the server has accepted the request */
bool fail;        /* the transfer is reported as failed */
int ntimeouts, nduplicates, nstrays;

static long ntransferred; /* bytes, as they are on the wire */
static volatile sig_atomic_t interrupted;

/* ---- The command line ---- */

static _Noreturn void usage(int status)
{
    fputs("usage: tftp [OPTION]... [ADDRESS[:PORT]]\n"
          "  -p          put a file\n"
          "  -g          get a file\n"
          "  -l FILE     its name here\n"
          "  -r FILE     its name on the server\n"
          "  -a          transfer it as text, in netascii\n"
          "  -b BYTES    the block size to ask for\n"
          "  -t SECONDS  the time to wait before sending again\n"
          "  -c COUNT    the most times to send one packet\n"
          "  -m BYTES    refuse to get a larger file\n"
          "  -n          ask for no options\n"
          "  -k          keep a file that came in part\n"
          "  -q          print errors alone\n"
          "  -v          print every packet\n"
          "  -h          print this help\n",
          status == EXIT_SUCCESS ? stdout : stderr);
    exit(status);
}

/* The value of decimal digits, or -1 if the text is anything else or out of range. */
static long decimal(const char *text, long least, long most)
{
    char *end;
    long value;

    if (*text < '0' || *text > '9')
        return -1;
    errno = 0;
    value = strtol(text, &end, 10);
    return *end != '\0' || errno == ERANGE || value < least || value > most ? -1 : value;
}

static long parse_number(const char *text, const char *what, long least, long most)
{
    long value = decimal(text, least, most);

    if (value < 0)
        errx(EXIT_TROUBLE, "the %s must be a number from %ld to %ld: '%s'", what, least, most, text);
    return value;
}

static void parse_server(char *text)
{
    char *colon = strchr(text, ':');

    if (colon) {
        *colon = '\0';
        session.peer.sin_port = htons(parse_number(colon + 1, "port", 1, UINT16_MAX));
    }
    if (inet_pton(AF_INET, text, &session.peer.sin_addr) != 1)
        errx(EXIT_TROUBLE, "not an IPv4 address: '%s'", text);
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

static void parse_arguments(int argc, char **argv)
{
    const char *local = NULL, *remote = NULL;
    int option;

    while ((option = getopt(argc, argv, "ab:c:ghkl:m:npqr:t:v")) != -1) {
        switch (option) {
        case 'a':
            settings.netascii = true;
            break;
        case 'b':
            settings.block_size = parse_number(optarg, "block size", MIN_BLOCK, MAX_BLOCK);
            break;
        case 'c':
            settings.tries = parse_number(optarg, "count", 1, INT_MAX);
            break;
        case 'g':
            settings.request = RRQ;
            break;
        case 'h':
            usage(EXIT_SUCCESS);
        case 'k':
            settings.keep_partial = true;
            break;
        case 'l':
            local = optarg;
            break;
        case 'm':
            settings.max_size = parse_number(optarg, "size", 0, LONG_MAX);
            break;
        case 'n':
            settings.negotiate = false;
            break;
        case 'p':
            settings.request = WRQ;
            break;
        case 'q':
            settings.quiet = true;
            break;
        case 'r':
            remote = optarg;
            break;
        case 't':
            settings.timeout_s = parse_number(optarg, "time-out", 1, UINT8_MAX);
            break;
        case 'v':
            settings.verbose = true;
            break;
        default:
            usage(EXIT_TROUBLE);
        }
    }
    if (argc - optind > 1)
        usage(EXIT_TROUBLE);
    if (optind < argc)
        parse_server(argv[optind]);
    if (local || remote) {
        settings.local = local ? local : base_name(remote);
        settings.remote = remote ? remote : base_name(local);
    }
    if (*settings.local == '\0' || *settings.remote == '\0')
        errx(EXIT_TROUBLE, "the file has no name");
}

/* ---- Time and signals ---- */

static uint64_t now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void on_signal(int number)
{
    (void)number;
    interrupted = true;
}

static void catch_signals(void)
{
    struct sigaction action = {.sa_handler = on_signal};

    sigemptyset(&action.sa_mask);
    if (sigaction(SIGINT, &action, NULL) < 0 || sigaction(SIGTERM, &action, NULL) < 0)
        err(EXIT_TROUBLE, "sigaction");
}

/* ---- Packets ----
 *
 * Each starts with an opcode of 16 bits. In DATA and ACK a block number follows, and in ERROR a code. The
 * rest is data, or strings that each end in a zero. */

static uint16_t word_at(const struct packet *packet, size_t offset)
{
    uint16_t word;

    memcpy(&word, packet->bytes + offset, sizeof word);
    return ntohs(word);
}

static uint16_t opcode_of(const struct packet *packet)
{
    return word_at(packet, 0);
}

static uint16_t number_of(const struct packet *packet)
{
    return word_at(packet, 2);
}

/* The string at `*offset`, which moves past it. NULL if it does not end within the packet. */
static const char *next_string(const struct packet *packet, size_t *offset)
{
    const char *text = (const char *)packet->bytes + *offset;
    size_t room = packet->len - *offset, len = strnlen(text, room);

    if (len == room)
        return NULL;
    *offset += len + 1;
    return text;
}

static void add_word(struct packet *packet, uint16_t word)
{
    word = htons(word);
    memcpy(packet->bytes + packet->len, &word, sizeof word);
    packet->len += sizeof word;
}

static void add_string(struct packet *packet, const char *text)
{
    size_t size = strlen(text) + 1;

    if (size > MAX_REQUEST - packet->len)
        errx(EXIT_TROUBLE, "the request does not fit in %d bytes", MAX_REQUEST);
    memcpy(packet->bytes + packet->len, text, size);
    packet->len += size;
}

static void add_option(struct packet *packet, const char *name, long value)
{
    char digits[24];

    snprintf(digits, sizeof digits, "%ld", value);
    add_string(packet, name);
    add_string(packet, digits);
}

static void begin_packet(struct packet *packet, uint16_t opcode)
{
    packet->len = 0;
    add_word(packet, opcode);
}

static void begin_numbered(struct packet *packet, uint16_t opcode, uint16_t number)
{
    begin_packet(packet, opcode);
    add_word(packet, number);
}

/* The strings from `offset` on. They are the peer's, so control characters do not reach the terminal. */
static void print_strings(FILE *stream, const struct packet *packet, size_t offset)
{
    for (; offset < packet->len; offset++) {
        uint8_t byte = packet->bytes[offset];

        if (byte != '\0')
            fputc(byte >= ' ' && byte <= '~' ? byte : '?', stream);
        else if (offset + 1 < packet->len)
            fputc(' ', stream);
    }
    fputc('\n', stream);
}

static void trace(const char *direction, const struct sockaddr_in *address, const struct packet *packet)
{
    uint16_t opcode = opcode_of(packet);

    if (!settings.verbose)
        return;
    printf("%s port %5u: ", direction, ntohs(address->sin_port));
    switch (opcode) {
    case RRQ:
    case WRQ:
    case OACK:
        fputs(opcode == RRQ ? "RRQ " : opcode == WRQ ? "WRQ " : "OACK ", stdout);
        print_strings(stdout, packet, sizeof opcode);
        break;
    case DATA:
        printf("DATA %u, %zu bytes\n", number_of(packet), packet->len - HEADER_LEN);
        break;
    case ACK:
        printf("ACK %u\n", number_of(packet));
        break;
    case ERROR:
        printf("ERROR %u ", number_of(packet));
        print_strings(stdout, packet, HEADER_LEN);
        break;
    default:
        printf("opcode %u\n", opcode);
    }
}

static void report_error(const struct packet *error)
{
    static const char *const meanings[] = {
        [EUNDEF] = "error",
        [ENOTFOUND] = "file not found",
        [EACCESS] = "access violation",
        [ENOSPACE] = "disk full",
        [EBADOP] = "illegal operation",
        [EBADID] = "unknown transfer id",
        [EEXISTS] = "file already exists",
        [ENOUSER] = "no such user",
        [EOPTNEG] = "options refused",
    };
    uint16_t code = number_of(error);

    fprintf(stderr, "tftp: the server reports %s: ", meanings[code < LENGTH(meanings) ? code : EUNDEF]);
    print_strings(stderr, error, HEADER_LEN);
}

/* ---- The socket ---- */

static void send_packet(const struct sockaddr_in *to, const struct packet *packet)
{
    ssize_t sent =
        sendto(session.socket, packet->bytes, packet->len, 0, (const struct sockaddr *)to, sizeof *to);

    /* A full queue is one more way to lose a packet. */
    if (sent < 0 && errno != ENOBUFS && errno != EINTR)
        err(EXIT_TROUBLE, "sendto");
    trace("  to", to, packet);
}

/* An error is sent once, and nobody answers it. */
static void send_error(const struct sockaddr_in *to, uint16_t code, const char *message)
{
    struct packet error;

    begin_numbered(&error, ERROR, code);
    add_string(&error, message);
    send_packet(to, &error);
}

/* Tells the user, and the server if it has a transfer to end. */
static enum verdict abort_transfer(uint16_t code, const char *message)
{
    warnx("%s", message);
    if (established)
        send_error(&session.peer, code, message);
    return ABORTED;
}

/* The server answers a request from a port of its choice. From then on, no other port is the server. */
static bool is_from_server(const struct sockaddr_in *from)
{
    return from->sin_addr.s_addr == session.peer.sin_addr.s_addr &&
           (!established || from->sin_port == session.peer.sin_port);
}

/* The server's next packet. False if none has come `wait_ms` after `since_ms`, or the user is done waiting.
 * Other packets do not restart that clock, or a stream of them would hold up the retransmission. */
static bool receive(struct packet *packet, struct sockaddr_in *from, uint64_t since_ms, unsigned wait_ms)
{
    uint64_t waited_ms;

    while (!interrupted && (waited_ms = now_ms() - since_ms) < wait_ms) {
        struct pollfd readable = {.fd = session.socket, .events = POLLIN};
        socklen_t from_len = sizeof *from;
        int ready = poll(&readable, 1, wait_ms - waited_ms);
        ssize_t len;

        if (ready < 0 && errno != EINTR)
            err(EXIT_TROUBLE, "poll");
        if (ready <= 0)
            continue;
        len = recvfrom(session.socket, packet->bytes, sizeof packet->bytes, MSG_DONTWAIT,
                       (struct sockaddr *)from, &from_len);
        if (len < 0 && errno != EINTR && errno != EAGAIN)
            err(EXIT_TROUBLE, "recvfrom");
        if (len < 2 || (len < HEADER_LEN && opcode_of(packet) != OACK))
            continue;
        packet->len = len;
        trace("from", from, packet);
        if (is_from_server(from))
            return true;
        nstrays++;
        if (opcode_of(packet) != ERROR)
            send_error(from, EBADID, "unknown transfer id");
    }
    return false;
}

/* ---- Lock step ---- */

/* Judges a packet of the server's, when `opcode` with `block` is awaited. */
static enum verdict judge(const struct packet *packet, uint16_t opcode, uint16_t block)
{
    uint16_t got = opcode_of(packet);

    if (got == ERROR && number_of(packet) == EOPTNEG && !established && session.offered)
        return OPTIONS_REFUSED;
    if (got == ERROR && number_of(packet) == EOPTNEG && !session.offered) {
        nduplicates++; /* it answers the request that had options */
        return IGNORED;
    }
    if (got == ERROR) {
        report_error(packet);
        return ABORTED;
    }
    if (got != opcode && !(got == OACK && session.offered))
        return abort_transfer(EBADOP, "unexpected kind of packet");
    if (got == OACK ? !established : number_of(packet) == block)
        return ACCEPTED;
    /* To answer a duplicate would double every packet from here on: the Sorcerer's Apprentice. */
    nduplicates++;
    return IGNORED;
}

/* Sends `packet` until the server answers with `opcode` and `block`, or a request with an OACK. */
static enum verdict exchange(const struct packet *packet, struct packet *answer, uint16_t opcode,
                             uint16_t block)
{
    unsigned backoff = 1;

    for (int try = 0; try < settings.tries; try++) {
        struct sockaddr_in from = {0};
        enum verdict verdict = IGNORED;
        uint64_t sent_ms;

        send_packet(&session.peer, packet);
        sent_ms = now_ms();
        while (verdict == IGNORED && receive(answer, &from, sent_ms, backoff * settings.timeout_s * 1000))
            verdict = judge(answer, opcode, block);
        if (verdict == ACCEPTED && !established) {
            session.peer.sin_port = from.sin_port;
            established = true;
        }
        if (verdict != IGNORED)
            return verdict;
        if (interrupted)
            return abort_transfer(EUNDEF, "interrupted");
        ntimeouts++;
        if (!session.fixed_timeout && backoff < MAX_BACKOFF)
            backoff *= 2;
    }
    warnx("no answer after %d tries", settings.tries);
    return TIMED_OUT;
}

/* ---- The request and its options ---- */

/* The size of a text on the wire is not known until it has been read. */
static bool offers_size(void)
{
    return settings.request == RRQ || (session.size >= 0 && !settings.netascii);
}

static void build_request(struct packet *request)
{
    begin_packet(request, settings.request);
    add_string(request, settings.remote);
    add_string(request, settings.netascii ? "netascii" : "octet");
    if (!session.offered)
        return;
    add_option(request, "blksize", settings.block_size);
    add_option(request, "timeout", settings.timeout_s);
    if (offers_size())
        add_option(request, "tsize", settings.request == WRQ ? session.size : 0);
}

/* The server may lower the block size, and gives the size of a file to get. All else it must repeat. */
static bool adopt_option(const char *name, const char *text)
{
    long value = -1;

    if (strcasecmp(name, "blksize") == 0) {
        value = decimal(text, MIN_BLOCK, settings.block_size);
        session.block_size = value;
    } else if (strcasecmp(name, "timeout") == 0) {
        value = decimal(text, settings.timeout_s, settings.timeout_s);
        session.fixed_timeout = true;
    } else if (strcasecmp(name, "tsize") == 0 && settings.request == RRQ) {
        value = decimal(text, 0, LONG_MAX);
        session.size = value;
    } else if (strcasecmp(name, "tsize") == 0 && offers_size()) {
        value = decimal(text, session.size, session.size);
    }
    return value >= 0;
}

static enum verdict adopt_options(const struct packet *oack)
{
    for (size_t offset = sizeof(uint16_t); offset < oack->len;) {
        const char *name = next_string(oack, &offset);
        const char *value = name ? next_string(oack, &offset) : NULL;

        if (!value)
            return abort_transfer(EOPTNEG, "malformed options");
        if (!adopt_option(name, value))
            return abort_transfer(EOPTNEG, "an option or a value that was not offered");
    }
    return ACCEPTED;
}

/* The answer is an OACK, or from a server that ignores options ACK 0 or DATA 1. A server that refuses them
 * is asked again without. */
static bool establish(struct packet *answer)
{
    struct packet request;
    enum verdict verdict;

    session.block_size = SEGSIZE;
    for (session.offered = settings.negotiate;; session.offered = false) {
        build_request(&request);
        if (settings.request == WRQ)
            verdict = exchange(&request, answer, ACK, 0);
        else
            verdict = exchange(&request, answer, DATA, 1);
        if (verdict != OPTIONS_REFUSED)
            break;
    }
    if (verdict == ACCEPTED && opcode_of(answer) == OACK)
        verdict = adopt_options(answer);
    return verdict == ACCEPTED;
}

/* ---- The file ----
 *
 * In netascii a line ends in CR LF, and a CR of the text is CR NUL. A block may end within such a pair. */

/* Fills the buffer, unless the file ends first. */
static ssize_t read_fully(uint8_t *buffer, size_t size)
{
    size_t len = 0;

    while (len < size) {
        ssize_t got = read(session.file, buffer + len, size - len);

        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return -1;
        if (got > 0)
            len += got;
    }
    return len;
}

static bool write_fully(const uint8_t *buffer, size_t len)
{
    while (len > 0) {
        ssize_t put = write(session.file, buffer, len);

        if (put < 0 && errno != EINTR)
            return false;
        if (put > 0) {
            buffer += put;
            len -= put;
        }
    }
    return true;
}

static ssize_t read_netascii(uint8_t *block, size_t size)
{
    static uint8_t text[SEGSIZE];
    static ssize_t next, end;
    static int owed = -1; /* the second byte of a pair */
    size_t len = 0;

    while (len < size) {
        uint8_t byte;

        if (owed >= 0) {
            block[len++] = owed;
            owed = -1;
            continue;
        }
        if (next == end) {
            next = 0;
            end = read_fully(text, sizeof text);
            if (end <= 0)
                return end < 0 ? -1 : (ssize_t)len;
        }
        byte = text[next++];
        if (byte == '\n' || byte == '\r') {
            owed = byte == '\n' ? '\n' : '\0';
            byte = '\r';
        }
        block[len++] = byte;
    }
    return len;
}

/* A CR that starts no pair is kept. */
static bool write_netascii(const uint8_t *block, size_t size, bool is_last)
{
    static bool after_cr;
    uint8_t text[MAX_BLOCK + 1];
    size_t len = 0;

    for (size_t i = 0; i < size; i++) {
        bool ends_pair = after_cr && (block[i] == '\n' || block[i] == '\0');

        if (after_cr)
            text[len++] = block[i] == '\n' ? '\n' : '\r';
        after_cr = block[i] == '\r';
        if (!ends_pair && !after_cr)
            text[len++] = block[i];
    }
    if (is_last && after_cr)
        text[len++] = '\r';
    return write_fully(text, len);
}

static void open_file(void)
{
    if (settings.request == WRQ)
        session.file = open(settings.local, O_RDONLY);
    else
        session.file = open(settings.local, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (session.file < 0)
        err(EXIT_TROUBLE, "%s", settings.local);
    /* A pipe has no size. */
    session.size = settings.request == WRQ ? lseek(session.file, 0, SEEK_END) : -1;
    if (session.size > 0 && lseek(session.file, 0, SEEK_SET) < 0)
        err(EXIT_TROUBLE, "%s", settings.local);
}

/* ---- Transfers ----
 *
 * A block that is not full is the last. Block numbers wrap to 0. */

static bool put_file(void)
{
    struct packet data, answer;
    uint16_t block = 0;
    ssize_t len;

    if (!establish(&answer))
        return false;
    do {
        begin_numbered(&data, DATA, ++block);
        if (settings.netascii)
            len = read_netascii(data.bytes + HEADER_LEN, session.block_size);
        else
            len = read_fully(data.bytes + HEADER_LEN, session.block_size);
        if (len < 0) {
            abort_transfer(EUNDEF, strerror(errno));
            return false;
        }
        data.len += len;
        if (exchange(&data, &answer, ACK, block) != ACCEPTED)
            return false;
        ntransferred += len;
    } while ((size_t)len == session.block_size);
    return true;
}

static enum verdict store_block(const struct packet *data, bool is_last)
{
    const uint8_t *block = data->bytes + HEADER_LEN;
    size_t len = data->len - HEADER_LEN;

    if (len > session.block_size)
        return abort_transfer(EBADOP, "a block is too long");
    ntransferred += len;
    if (ntransferred > settings.max_size)
        return abort_transfer(ENOSPACE, "the file is too large");
    if (is_last && session.size >= 0 && !settings.netascii && ntransferred != session.size)
        return abort_transfer(EUNDEF, "the file has not the size that was announced");
    if (!(settings.netascii ? write_netascii(block, len, is_last) : write_fully(block, len)))
        return abort_transfer(errno == ENOSPC ? ENOSPACE : EUNDEF, strerror(errno));
    return ACCEPTED;
}

/* Nothing answers the last ACK. If it is lost, the server sends the last block again, so stay a while. */
static void dally(const struct packet *ack)
{
    bool repeated = true;

    for (int try = 0; repeated && try < settings.tries; try++) {
        struct packet packet;
        struct sockaddr_in from;
        uint64_t sent_ms;

        send_packet(&session.peer, ack);
        sent_ms = now_ms();
        repeated = false;
        while (!repeated && receive(&packet, &from, sent_ms, 2 * settings.timeout_s * 1000)) {
            nduplicates++;
            repeated = opcode_of(&packet) == DATA && number_of(&packet) == number_of(ack);
        }
    }
}

static bool get_file(void)
{
    struct packet answer, ack;
    uint16_t block = 0;

    if (!establish(&answer))
        return false;
    if (session.size > settings.max_size) {
        abort_transfer(ENOSPACE, "the file is too large");
        return false;
    }
    for (;;) {
        bool is_last = false;

        if (opcode_of(&answer) == DATA) {
            is_last = answer.len - HEADER_LEN < session.block_size;
            if (store_block(&answer, is_last) != ACCEPTED)
                return false;
            block++;
        }
        begin_numbered(&ack, ACK, block);
        if (is_last)
            break;
        if (exchange(&ack, &answer, DATA, block + 1) != ACCEPTED)
            return false;
    }
    dally(&ack);
    return true;
}

static void print_statistics(uint64_t elapsed_ms)
{
    printf("%s %ld bytes in %.2f s, in blocks of %zu", settings.request == WRQ ? "Sent" : "Received",
           ntransferred, elapsed_ms / 1e3, session.block_size);
    if (ntimeouts)
        printf(", %d time-outs", ntimeouts);
    if (nduplicates)
        printf(", %d duplicates", nduplicates);
    if (nstrays)
        printf(", %d stray packets", nstrays);
    putchar('\n');
}

int main(int argc, char **argv)
{
    uint64_t started_ms;

    session.peer.sin_family = AF_INET;
    session.peer.sin_addr.s_addr = htonl(DEFAULT_HOST);
    session.peer.sin_port = htons(TFTP_PORT);
    if (argc > 1)
        parse_arguments(argc, argv);

    session.socket = socket(AF_INET, SOCK_DGRAM, 0);
    if (session.socket < 0)
        err(EXIT_TROUBLE, "socket");
    catch_signals();
    open_file();

    started_ms = now_ms();
    fail = !(settings.request == WRQ ? put_file() : get_file());
    close(session.socket);
    if (close(session.file) < 0) {
        warn("%s", settings.local);
        fail = true;
    }
    if (fail && settings.request == RRQ && !settings.keep_partial)
        unlink(settings.local);
    if (!fail && !settings.quiet)
        print_statistics(now_ms() - started_ms);
    return fail ? EXIT_FAILED : EXIT_DONE;
}

/* ==== The kernel, the disk, the network and the server ====
 *
 * Chance decides what is lost or held up, what strays in, and whether the server refuses the file. The
 * adversary picks the file's bytes, the ports and the clock's start, each at full width. It also picks what
 * the server does with options, and whether an answer that is held up comes only after the client's next
 * packet. With -D NARROW each wide choice has two values, so that the explicit engine can list them. */

#ifndef NO_STAND_INS /* tftp.toml runs the first part alone, against a real server */

#ifndef FILE_SIZE
#define FILE_SIZE 1300
#endif
#ifndef LOSS
#define LOSS 0.1 /* of a packet, in each direction */
#endif
#define CONGESTION 0.2 /* an answer is held up */
#define CROSSTALK 0.1  /* a packet strays in from another transfer, which runs in step with this one */
#define REFUSAL 0.02   /* the server will not open the file */

#define QUEUE_LEN 6

#ifdef NARROW
#define ANY(type, one, other) (ndet(2) ? (one) : (other))
#else
#define ANY(type, one, other) __VERIFIER_nondet_##type()
#endif

bool garbled;  /* the receiver has stored something other than the file's next bytes */
bool complete; /* the receiver has stored all of the file */

/* A packet on its way to the client. Its bytes are written when it is received. */
struct flight {
    uint16_t opcode; /* 0 for no packet */
    uint16_t number;
    bool is_stray;
};

static struct flight queue[QUEUE_LEN], late;
static int queued;

static uint8_t content[FILE_SIZE];
static uint8_t encoded[2 * FILE_SIZE];
static size_t position; /* in the client's copy */
static uint64_t boot_s, clock_s;
static unsigned clock_ms;

static struct {
    enum { IGNORES_OPTIONS, TAKES_OPTIONS, REFUSES_OPTIONS } manner;
    bool refuses_file;
    in_addr_t address;
    in_port_t port; /* of this transfer */
    int request;
    bool netascii;
    size_t size, block_size;
    long timeout_s; /* 0 unless it was asked for */
    bool gives_size;
    size_t done;  /* the blocks that it has stored, or has had acknowledged */
    bool anxious; /* it has sent the last block, and will send it once more unless that is acknowledged */
} server;

int clock_gettime(clockid_t clock, struct timespec *now)
{
    (void)clock;
    now->tv_sec = clock_s;
    now->tv_nsec = clock_ms * 1000000;
    return 0;
}

/* Time passes while the client waits in vain, and at no other moment. */
static void pass_time(unsigned ms)
{
    clock_s += (clock_ms + ms) / 1000;
    clock_ms = (clock_ms + ms) % 1000;
}

/* Every name is that of the one file, of which the sender has a copy and the receiver must get one. */
int open(const char *path, int flags, ...)
{
    (void)path, (void)flags;
#ifdef NARROW
    uint8_t first = ANY(uchar, '\n', 0xfb);

    for (size_t i = 0; i < FILE_SIZE; i++)
        content[i] = first + i % 251 * 3;
#else
    for (size_t i = 0; i < FILE_SIZE; i++)
        content[i] = __VERIFIER_nondet_uchar();
#endif
    return 4;
}

off_t lseek(int fd, off_t offset, int whence)
{
    (void)fd;
    position = offset + (whence == SEEK_END ? FILE_SIZE : 0);
    return position;
}

ssize_t read(int fd, void *buffer, size_t size)
{
    size_t len = size < FILE_SIZE - position ? size : FILE_SIZE - position;

    (void)fd;
    memcpy(buffer, content + position, len);
    position += len;
    return len;
}

ssize_t write(int fd, const void *buffer, size_t len)
{
    (void)fd;
    if (position + len > FILE_SIZE || memcmp(buffer, content + position, len) != 0)
        garbled = true;
    position += len;
    complete = position == FILE_SIZE;
    return len;
}

int unlink(const char *path)
{
    (void)path;
    return 0;
}

int close(int fd)
{
    (void)fd;
    return 0;
}

int socket(int domain, int type, int protocol)
{
    (void)domain, (void)type, (void)protocol;
    clock_s = boot_s = ANY(ulong, 1, UINT64_MAX / 1000 - 1);
    server.port = ANY(ushort, htons(TFTP_PORT), 0xffff);
    server.manner = ndet(3);
    server.refuses_file = coin(REFUSAL);
    return 3;
}

static void enqueue(struct flight flight)
{
    if (flight.opcode != 0 && queued < QUEUE_LEN)
        queue[queued++] = flight;
}

static void answer(uint16_t opcode, uint16_t number)
{
    struct flight flight = {opcode, number, false};

    if (coin(LOSS))
        return;
    if (coin(CONGESTION) && ndet(2))
        late = flight;
    else
        enqueue(flight);
}

static size_t encode_content(void)
{
    size_t len = 0;

    for (size_t i = 0; i < FILE_SIZE; i++) {
        if (content[i] == '\n')
            encoded[len++] = '\r';
        encoded[len++] = content[i];
        if (content[i] == '\r')
            encoded[len++] = '\0';
    }
    return len;
}

/* The block that follows `before` others, as it must be on the wire. */
static const uint8_t *block_after(size_t before, size_t *len)
{
    size_t offset = before * server.block_size;

    *len = server.size - offset < server.block_size ? server.size - offset : server.block_size;
    return (server.netascii ? encoded : content) + offset;
}

static size_t block_count(void)
{
    return server.size / server.block_size + 1;
}

static void send_next_block(void)
{
    server.anxious = server.done + 1 == block_count();
    if (server.done < block_count())
        answer(DATA, server.done + 1);
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

/* A request that is repeated is answered from the same port. */
static void serve_request(int request, const char *name, const char *end)
{
    const char *mode = after(name), *option = after(mode);
    bool negotiates = option < end && server.manner == TAKES_OPTIONS;

    server.request = request;
    server.netascii = strcmp(mode, "netascii") == 0;
    server.size = server.netascii ? encode_content() : FILE_SIZE;
    server.block_size = SEGSIZE;
    for (; negotiates && option < end; option = after(after(option))) {
        if (strcmp(option, "blksize") == 0)
            server.block_size = atoi(after(option));
        else if (strcmp(option, "timeout") == 0)
            server.timeout_s = atoi(after(option));
        else if (strcmp(option, "tsize") == 0)
            server.gives_size = true;
    }
    if (option < end && server.manner == REFUSES_OPTIONS)
        answer(ERROR, EOPTNEG);
    else if (server.refuses_file)
        answer(ERROR, EACCESS);
    else if (negotiates)
        answer(OACK, 0);
    else if (request == WRQ)
        answer(ACK, 0);
    else
        send_next_block();
}

static void serve_data(uint16_t block, const uint8_t *data, size_t len)
{
    if (block == (uint16_t)(server.done + 1) && server.done < block_count()) {
        size_t right_len;
        const uint8_t *right = block_after(server.done++, &right_len);

        if (len != right_len || memcmp(data, right, len) != 0)
            garbled = true;
        complete = server.done == block_count();
    }
    answer(ACK, server.done);
}

/* A repeated ACK stands in for the server's own time-out, which falls at about the same moment. */
static void serve_ack(uint16_t block)
{
    if (block == (uint16_t)(server.done + 1))
        server.done++;
    send_next_block();
}

ssize_t sendto(int fd, const void *buffer, size_t len, int flags, const struct sockaddr *to, socklen_t to_len)
{
    const struct sockaddr_in *address = (const struct sockaddr_in *)to;
    const uint8_t *bytes = buffer;
    uint16_t opcode = bytes[0] << 8 | bytes[1], number = bytes[2] << 8 | bytes[3];
    bool is_request = opcode == RRQ || opcode == WRQ;

    (void)fd, (void)flags, (void)to_len;
    if (opcode == ERROR || address->sin_port != (is_request ? htons(TFTP_PORT) : server.port))
        return len;
    server.address = address->sin_addr.s_addr;
#ifdef NARROW
    clock_s = boot_s; /* waits are timed from here, so runs that differ in their past waits can meet */
#endif
    if (opcode == DATA)
        named_reward("bytes", len - HEADER_LEN);

    enqueue(late);
    late = (struct flight){0};
    if (!is_request && coin(CROSSTALK))
        enqueue((struct flight){opcode == DATA ? ACK : DATA, opcode == DATA ? number : number + 1, true});
    if (coin(LOSS))
        return len;
    if (is_request)
        serve_request(opcode, (const char *)bytes + 2, (const char *)bytes + len);
    else if (opcode == DATA)
        serve_data(number, bytes + HEADER_LEN, len - HEADER_LEN);
    else
        serve_ack(number);
    return len;
}

int poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
    (void)count;
    if (queued == 0 && server.anxious && complete) {
        server.anxious = false;
        answer(DATA, block_count());
    }
    if (queued == 0)
        pass_time(timeout_ms);
    fds->revents = queued > 0 ? POLLIN : 0;
    return queued > 0;
}

/* What follows the opcode of an OACK. */
static size_t put_options(char *text, size_t size)
{
    size_t len = snprintf(text, size, "blksize%c%zu", 0, server.block_size) + 1;

    if (server.timeout_s)
        len += snprintf(text + len, size - len, "TIMEOUT%c%ld", 0, server.timeout_s) + 1;
    if (server.gives_size)
        len += snprintf(text + len, size - len, "tsize%c%zu", 0, server.size) + 1;
    return len;
}

/* What follows the header of a DATA. A block on its way is the next one, or one of those just before. */
static size_t put_block(uint8_t *data, uint16_t number)
{
    uint16_t age = server.done + 1 - number;
    size_t len;
    const uint8_t *block = block_after(server.done - age, &len);

    memcpy(data, block, len);
    return len;
}

static in_port_t other_port(void)
{
    in_port_t port = ANY(ushort, 7, 0xffff);

    return port == server.port ? ~port : port;
}

ssize_t recvfrom(int fd, void *buffer, size_t size, int flags, struct sockaddr *from, socklen_t *from_len)
{
    struct flight flight = queue[0];
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = server.address};
    uint16_t header[] = {htons(flight.opcode), htons(flight.number)};
    char *bytes = memcpy(buffer, header, sizeof header);

    (void)fd, (void)flags;
    memmove(queue, queue + 1, --queued * sizeof *queue);
    memset(queue + queued, 0, sizeof *queue);
    address.sin_port = flight.is_stray ? other_port() : server.port;
    memcpy(from, &address, sizeof address);
    *from_len = sizeof address;

    if (flight.opcode == OACK)
        return 2 + put_options(bytes + 2, size - 2);
    if (flight.opcode == ERROR)
        return HEADER_LEN + strlen(strcpy(bytes + HEADER_LEN, "not today")) + 1;
    if (flight.opcode == DATA && !flight.is_stray)
        return HEADER_LEN + put_block((uint8_t *)bytes + HEADER_LEN, flight.number);
    return HEADER_LEN;
}

#endif

// An exchange sends one packet up to 4 times. A try is lost with probability 1 - 0.9 * 0.9 = 0.19, and its
// answer is held up with probability 0.81 * 0.2 = 0.162. A late answer serves for the next try, so it does
// harm on the last alone. An exchange thus fails with probability b = 0.19^4 at best, and
// w = 0.19^3 (0.19 + 0.162) at worst. To put the file takes 3 exchanges if the server takes the options (the
// request and two blocks), 4 if it ignores them, and 5 if it refuses them. It accepts the file with
// probability 0.98.
//
// RUN: --prop 'Pmax=? [ F established ]'
// ENGINE: game
// VALUE: 0.9787228542
// WHY: 0.98 (1 - b)
// RUN: --prop 'Pmax=? [ F established ]' -D NARROW
// ENGINE: explicit
// VALUE: 0.9787228542
//
// RUN: --prop 'Pmin=? [ F established ]'
// ENGINE: game
// VALUE: 0.97527355130938263552
// WHY: the request is made twice, so 0.98 (1 - w)^2
// RUN: --prop 'Pmin=? [ F established ]' -D NARROW
// ENGINE: explicit
// VALUE: 0.97527355130938263552
//
// RUN: --prop 'R{"bytes"}max=? [ F ntimeouts > 0 || "end" ]'
// ENGINE: game
// VALUE: 990.313128
// WHY: each exchange must succeed at once, and large blocks are best, so 0.98 * 0.81 * (1024 + 0.81 * 276)
// RUN: --prop 'R{"bytes"}max=? [ F ntimeouts > 0 || "end" ]' -D NARROW
// ENGINE: explicit
// VALUE: 990.313128
//
// RUN: --prop 'Pmax fail'
// ENGINE: game
// VALUE: 0.03177341506268571384911105462346934022689521664
// WHY: 1 - 0.98 (1 - w)^5
// RUN: --prop 'Pmax fail' -D NARROW
// ENGINE: explicit
// VALUE: 0.03177341506268571384911105462346934022689521664
//
// RUN: --prop 'Pmax fail && complete'
// ENGINE: game
// VALUE: 0.002262172921267344351162624
// WHY: the first two exchanges succeed, and the last fails though not all 4 copies of its block were lost,
//      so 0.98 (1 - b)^2 (w - 0.1^4)
// RUN: --prop 'Pmax fail && complete' -D NARROW
// ENGINE: explicit
// VALUE: 0.002262172921267344351162624
//
// RUN: --prop 'P<=0.04 fail'
// ENGINE: game
// VERDICT: holds
// WHY: the greatest value is below 0.032
// RUN: --prop 'P<=0.04 fail' -D NARROW
// ENGINE: explicit
// VERDICT: holds
//
// RUN: --prop 'P<=0 garbled || (!fail && !complete)'
// ENGINE: game
// VERDICT: holds
// WHY: a block is stored once and in its turn, and the last is acknowledged when it has been stored
// RUN: --prop 'P<=0 garbled || (!fail && !complete)' -D NARROW
// ENGINE: explicit
// VERDICT: holds
//
// RUN: --prop 'Pmax fail || garbled || !complete' -D REQUEST=RRQ
// ENGINE: game
// VALUE: 0.02943010215957652630777971612112125952
// WHY: the first block answers the request, which saves an exchange, so 1 - 0.98 (1 - w)^4
//
// RUN: --prop 'Pmax fail || garbled || !complete' -D NETASCII=true -D FILE_SIZE=1 -D TRIES=1
// ENGINE: game
// VALUE: 0.73334416384
// WHY: whatever the byte is, there are at most 3 exchanges of one try, so 1 - 0.98 * 0.648^3
//
// RUN: --prop 'Pmax fail || garbled || !complete' -D NETASCII=true -D FILE_SIZE=2 -D TRIES=1 -D REQUEST=RRQ
// ENGINE: game
// VALUE: 0.58849408
// WHY: the same for any two bytes, with 2 exchanges
//
// RUN: tftp.props -D LOSS=0 -D FILE_SIZE=8
// ENGINE: game
// VERDICT: holds
// WHY: the properties file is read, and without loss just the server's refusal makes a transfer fail

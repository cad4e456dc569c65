/* The rules of docs/systems.md for the calls that node.c makes, written from that page alone.
 *
 * The nodes are compiled C, and each runs on a stack of its own. Each choice forks once for each outcome, so the
 * output is the tree of all runs in preorder. A run prints "open" if it comes to something that the page leaves
 * open, or if the tree has grown too large. */
#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "system.h"

enum { MOST = 64, MOST_CHOICES = 400, NEVER = 1 << 30, NOBODY = -1 };

static struct process {
    ucontext_t context;
    int has_started, status, due;
    char stack[1 << 16];
} processes[MOST_NODES];

/* A descriptor is an index here. */
static struct socket {
    int node, type, is_closed, is_bound, is_listening, peer_node, error;
    /* Bytes, datagrams of one byte, or the streams that wait to be accepted. */
    int queue[MOST], head, tail;
    int other_end, is_connecting, is_broken, has_sent_end, has_read_end, segments_sent, segments_delivered;
} sockets[MOST];

/* In the order in which they were last sent. */
static struct packet {
    enum { DATAGRAM, UNREACHABLE, ATTEMPT, YES, NO, OPENING, DATA, END, RESET, GONE } kind;
    enum { TRAVELS, WAITS_FOR_RETRY, WAITS_FOR_EARLIER } state;
    int from, to, socket, due, retries, number, size;
    char bytes[4];
} packets[4 * MOST];

static int now, current, socket_count = 3, packet_count, broken_count, datagram_count, byte_count;
static int is_bad[MOST_NODES][MOST_NODES], *choice_count;
static ucontext_t scheduler;

static void finish(const char *ending) {
    printf("%s %d %d %d", ending, now, datagram_count, byte_count);
    for (int node = 0; node < config.node_count; node++)
        printf(" %d %d", *config.nodes[node].digest, processes[node].status + 1);
    printf("\n");
    exit(0);
}

static int choose(const char *kind, int number, int outcomes) {
    if (++*choice_count > MOST_CHOICES)
        finish("open");
    printf("%s %d\n", kind, number);
    fflush(stdout);
    for (int outcome = 0, status; outcome < outcomes - 1; outcome++) {
        if (fork() == 0)
            return outcome;
        if (wait(&status) < 0 || status != 0)
            exit(1);
    }
    return outcomes - 1;
}

static int chance(int percent) { return percent % 100 ? choose("coin", percent, 2) : percent == 100; }
int ndet(int count) { return count > 1 ? choose("ndet", count, count) : 0; }
_Bool coin(double probability) { return chance(100 * probability); }

static int fail(int error) {
    errno = error;
    return -1;
}

static int take_error(struct socket *socket) {
    int error = socket->error;
    socket->error = 0;
    return fail(error);
}

/* The network */

static int delay(void) {
    return config.delays[config.first_delay ? !chance(config.first_delay) : ndet(config.delay_count)];
}

static int is_lost(int from, int to) {
    if (config.burst_enter)
        is_bad[from][to] ^= chance(is_bad[from][to] ? config.burst_leave : config.burst_enter);
    return chance(is_bad[from][to] ? config.burst_loss : config.loss[from][to]);
}

static void schedule(struct packet packet, int state, int ms) {
    packet.state = state;
    packet.due = now + ms;
    packets[packet_count++] = packet;
}

static void transmit(struct packet packet) {
    int arrives = packet.kind == OPENING || packet.kind == RESET || !is_lost(packet.from, packet.to);
    if (arrives) {
        int copies = 1 + (packet.kind <= UNREACHABLE && chance(config.duplicate));
        for (int ms = delay(); copies--;)
            schedule(packet, TRAVELS, ms);
    }
    if (packet.retries > 5)
        finish("open");
    if (packet.kind == ATTEMPT)
        schedule(packet, WAITS_FOR_RETRY, 1000 << packet.retries);
    else if (!arrives && (packet.kind == DATA || packet.kind == END))
        schedule(packet, WAITS_FOR_RETRY, 200 << packet.retries);
}

static struct packet from_socket(int kind, int descriptor) {
    struct socket *socket = &sockets[descriptor];
    struct packet packet = {kind, .from = socket->node, .to = socket->peer_node, .socket = descriptor};
    if (kind == OPENING || kind == DATA || kind == END)
        packet.number = socket->segments_sent++;
    return packet;
}

static struct socket *bound_socket(int node, int type) {
    for (struct socket *socket = sockets + 3; socket < sockets + socket_count; socket++)
        if (socket->node == node && socket->type == type && socket->is_bound && !socket->is_closed)
            return socket;
    return NULL;
}

static void break_end(struct socket *socket) {
    if (!socket->is_broken && !socket->has_read_end)
        socket->error = ECONNRESET;
    socket->is_broken = 1;
    broken_count++;
}

static void deliver_segment(struct packet packet) {
    int end = sockets[packet.socket].other_end;
    struct socket *socket = &sockets[end], *listener = bound_socket(packet.to, SOCK_STREAM);
    socket->segments_delivered++;
    if (packet.kind == OPENING && !listener)
        finish("open");
    else if (packet.kind == OPENING)
        listener->queue[listener->tail++] = end;
    else if (socket->is_closed || socket->is_broken) {
        if (packet.kind == DATA)
            transmit(from_socket(RESET, end));
    } else if (packet.kind == END)
        socket->has_read_end = 1;
    else
        for (int i = 0; i < packet.size; i++)
            socket->queue[socket->tail++] = packet.bytes[i];
}

/* Delivers what has arrived from one end, as far as it has no gap. */
static void deliver_segments(int sender) {
    for (struct packet *packet = packets; packet < packets + packet_count; packet++)
        if (packet->kind != GONE && packet->state == WAITS_FOR_EARLIER && packet->socket == sender &&
            packet->number == sockets[sockets[sender].other_end].segments_delivered) {
            struct packet next = *packet;
            packet->kind = GONE;
            deliver_segment(next);
            return deliver_segments(sender);
        }
}

static void arrive(struct packet packet) {
    struct socket *socket = bound_socket(packet.to, packet.kind <= UNREACHABLE ? SOCK_DGRAM : SOCK_STREAM);
    struct socket *sender = &sockets[packet.socket];
    struct packet answer = {.from = packet.to, .to = packet.from, .socket = packet.socket};
    switch (packet.kind) {
    case DATAGRAM:
        if (socket && (socket->peer_node == NOBODY || socket->peer_node == packet.from))
            socket->queue[socket->tail++] = packet.bytes[0];
        else
            answer.kind = UNREACHABLE, transmit(answer);
        break;
    case UNREACHABLE:
        if (socket && socket->peer_node == packet.from)
            socket->error = ECONNREFUSED;
        break;
    case ATTEMPT:
        answer.kind = socket ? YES : NO;
        transmit(answer);
        break;
    case YES:
    case NO:
        if (!sender->is_connecting)
            break;
        sender->is_connecting = 0;
        if (packet.kind == NO) {
            sender->error = ECONNREFUSED;
            break;
        }
        sockets[sender->other_end = socket_count++] =
            (struct socket){packet.from, SOCK_STREAM, .peer_node = packet.to, .other_end = packet.socket};
        transmit(from_socket(OPENING, packet.socket));
        break;
    case RESET:
        break_end(&sockets[sender->other_end]);
        break;
    default:
        schedule(packet, WAITS_FOR_EARLIER, NEVER);
        deliver_segments(packet.socket);
    }
}

static int is_due(const struct packet *packet) {
    const struct socket *sender = &sockets[packet->socket];
    if (packet->kind == GONE || packet->state != WAITS_FOR_RETRY)
        return packet->kind != GONE && packet->state == TRAVELS;
    return packet->kind == ATTEMPT ? sender->is_connecting : !sender->is_broken;
}

/* The calls */

static void wait_until(int due) {
    processes[current].due = due;
    swapcontext(&processes[current].context, &scheduler);
}

static void leave(int status) {
    for (int descriptor = 3; descriptor < socket_count; descriptor++)
        if (sockets[descriptor].node == current && !sockets[descriptor].is_closed)
            close(descriptor);
    processes[current].status = status;
    wait_until(NEVER);
}

int usleep(useconds_t microseconds) {
    for (int due = now + microseconds / 1000; now < due;)
        wait_until(due);
    return 0;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    *time = (struct timespec){1000000000 + now / 1000, now % 1000 * 1000000};
    return 0;
}

int poll(struct pollfd *wanted, nfds_t count, int ms) {
    struct socket *socket = &sockets[wanted->fd];
    for (int due = ms < 0 ? NEVER : now + ms;; wait_until(due)) {
        int has_input = socket->head < socket->tail || socket->error || socket->has_read_end || socket->is_broken;
        int is_ready = wanted->events == POLLOUT ? !socket->is_connecting : has_input;
        if (is_ready || now == due)
            return is_ready;
    }
}

int socket(int family, int type, int protocol) {
    sockets[socket_count] = (struct socket){current, type, .peer_node = NOBODY};
    return socket_count++;
}

static int node_at(const struct sockaddr *address) {
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) - 0xc0000201;
}

int fcntl(int descriptor, int command, ...) { return 0; }
int bind(int descriptor, const struct sockaddr *address, socklen_t size) { return !(sockets[descriptor].is_bound = 1); }
int listen(int descriptor, int backlog) { return !(sockets[descriptor].is_listening = 1); }

int accept(int descriptor, struct sockaddr *address, socklen_t *size) {
    return sockets[descriptor].queue[sockets[descriptor].head++];
}

int connect(int descriptor, const struct sockaddr *address, socklen_t size) {
    sockets[descriptor].peer_node = node_at(address);
    if (sockets[descriptor].type == SOCK_DGRAM)
        return 0;
    sockets[descriptor].is_connecting = 1;
    transmit(from_socket(ATTEMPT, descriptor));
    return fail(EINPROGRESS);
}

int getsockopt(int descriptor, int level, int name, void *value, socklen_t *size) {
    take_error(&sockets[descriptor]);
    *(int *)value = errno;
    return 0;
}

ssize_t sendto(int descriptor, const void *bytes, size_t size, int flags, const struct sockaddr *address, socklen_t length) {
    if (sockets[descriptor].error)
        return take_error(&sockets[descriptor]);
    struct packet packet = {DATAGRAM, .from = current, .to = node_at(address), .bytes = {*(const char *)bytes}};
    datagram_count++, byte_count++;
    packet.to == current ? arrive(packet) : transmit(packet);
    return 1;
}

ssize_t send(int descriptor, const void *bytes, size_t size, int flags) {
    struct socket *socket = &sockets[descriptor];
    if (socket->error)
        return take_error(socket);
    if (socket->is_broken || socket->has_sent_end) {
        if (!(flags & MSG_NOSIGNAL))
            leave(128 + SIGPIPE);
        return fail(EPIPE);
    }
    byte_count += size;
    if (chance(config.reset)) {
        break_end(socket);
        break_end(&sockets[socket->other_end]);
        return size;
    }
    struct packet packet = from_socket(DATA, descriptor);
    memcpy(packet.bytes, bytes, packet.size = size);
    transmit(packet);
    return size;
}

ssize_t recv(int descriptor, void *bytes, size_t size, int flags) {
    struct socket *socket = &sockets[descriptor];
    int count = socket->tail - socket->head < size ? socket->tail - socket->head : size;
    if (socket->error && (socket->type == SOCK_DGRAM || count == 0))
        return take_error(socket);
    if (config.short_reads && count > 0)
        count = 1 + ndet(count);
    for (int i = 0; i < count; i++)
        ((char *)bytes)[i] = socket->queue[socket->head++];
    return count;
}

int shutdown(int descriptor, int how) {
    if (!sockets[descriptor].is_broken && !sockets[descriptor].has_sent_end)
        transmit(from_socket(END, descriptor));
    sockets[descriptor].has_sent_end = 1;
    return 0;
}

int close(int descriptor) {
    struct socket *socket = &sockets[descriptor];
    int has_unread = socket->head < socket->tail;
    if (socket->is_listening && has_unread)
        finish("open");
    if (socket->other_end && has_unread && !socket->is_broken) {
        break_end(socket);
        transmit(from_socket(RESET, descriptor));
    }
    if (socket->other_end)
        shutdown(descriptor, SHUT_WR);
    socket->is_closed = 1;
    socket->is_connecting = 0;
    return 0;
}

/* The schedule */

static void start(void) { leave(config.nodes[current].main()); }

static void move_packets(void) {
    for (int index = 0; index < packet_count; index++) {
        struct packet packet = packets[index];
        if (!is_due(&packet) || packet.due != now)
            continue;
        packets[index].kind = GONE;
        packet.retries += packet.state == WAITS_FOR_RETRY;
        packet.state == TRAVELS ? arrive(packet) : transmit(packet);
    }
}

static void run_nodes(void) {
    for (current = 0; current < config.node_count; current++) {
        struct process *process = &processes[current];
        process->has_started |= process->due == now;
        if (process->has_started && process->status < 0)
            swapcontext(&scheduler, &process->context);
        int has_ended = 1;
        for (int node = 0; node < config.node_count; node++)
            has_ended &= config.nodes[node].is_daemon || processes[node].status >= 0;
        if (has_ended)
            finish("end");
    }
}

int main(void) {
    choice_count = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (int node = 0; node < config.node_count; node++) {
        struct process *process = &processes[node];
        getcontext(&process->context);
        process->context.uc_stack = (stack_t){.ss_sp = process->stack, .ss_size = sizeof process->stack};
        makecontext(&process->context, start, 0);
        process->status = -1;
        process->due = config.nodes[node].start;
    }
    for (;;) {
        int broken_before = broken_count;
        move_packets();
        run_nodes();
        /* A write that breaks the other end may wake a node whose turn has passed. */
        int next = broken_count > broken_before ? now : NEVER;
        for (int node = 0; node < config.node_count; node++)
            if (processes[node].due < next)
                next = processes[node].due;
        for (struct packet *packet = packets; packet < packets + packet_count; packet++)
            if (is_due(packet) && packet->due < next)
                next = packet->due;
        if (next == NEVER)
            finish("deadlock");
        now = next;
    }
}

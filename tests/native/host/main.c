/* Makes seeded sequences of calls, and prints each with its result. Built with -DMODEL it runs on qprover_net.h, and
 * else on the system, and the two must print the same.
 *
 *     host FIRST_SEED END_SEED HAS_IPV6
 *
 * Datagrams go just to sockets on 127.0.0.1 and ::1 that this process holds open. Ports and times differ from run to
 * run, so a port is printed as its owner, and a time is rounded. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/udp.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "choice.h"
#include "echo.h"
#include "sockets.h"

#include "files.h"
#include "waits.h"

enum { STEPS = 120 };

/* Each sequence draws the calls of some of these themes, so that they meet often enough. */
enum { SOCKETS = 1, OPTIONS = 2, FILES = 4, WAITS = 8, DESCRIPTORS = 16 };

static const struct {
    void (*make)(void);
    int theme, weight;
} calls[] = {
    {call_socket, SOCKETS, 3},       {call_bind, SOCKETS, 5},         {call_connect, SOCKETS, 5},
    {call_names, SOCKETS, 3},        {call_send, SOCKETS, 16},        {call_receive, SOCKETS, 14},
    {call_shutdown, OPTIONS, 1},     {call_set_option, OPTIONS, 12},  {call_get_option, OPTIONS, 6},
    {call_reuse, SOCKETS, 2},        {call_open_file, FILES, 3},      {call_read, FILES, 10},
    {call_write, FILES, 10},         {call_timerfd, FILES, 4},        {call_poll, WAITS, 4},
    {call_select, WAITS, 3},         {call_epoll_ctl, WAITS, 8},      {call_epoll_wait, WAITS, 8},
    {call_clock, WAITS, 2},          {call_close, DESCRIPTORS, 3},    {call_dup, DESCRIPTORS, 4},
    {call_control, DESCRIPTORS, 6},
};

static void run(unsigned seed)
{
    state = seed;
    int themes = PICK(SOCKETS, FILES, SOCKETS | FILES, SOCKETS | OPTIONS, SOCKETS | FILES | OPTIONS);
    themes |= PICK(0, WAITS, DESCRIPTORS, WAITS | DESCRIPTORS);
    prepare_signals();
    if (one_in(4))
        close(STDIN_FILENO);
    for (int i = 0; i < 3; i++)
        (themes & SOCKETS && (!(themes & FILES) || one_in(2)) ? call_socket : call_open_file)();
    for (int step = 0; step < STEPS;) {
        int index = below(sizeof calls / sizeof *calls);
        if (!(calls[index].theme & themes) || below(16) >= calls[index].weight)
            continue;
        calls[index].make();
        serve_echoes();
        step++;
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    has_ipv6 = atoi(argv[3]);
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int fd = STDERR_FILENO + 1; fd < 256; fd++)
        close(fd);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    open_echoes();
    for (unsigned i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(i % 251);
    for (unsigned seed = strtoul(argv[1], NULL, 10); seed < strtoul(argv[2], NULL, 10); seed++) {
        int status;
        printf("seed %u\n", seed);
        if (!fork()) {
            /* It ends a sequence in which a faulty model spins. */
            setrlimit(RLIMIT_CPU, &(struct rlimit){10, 10});
            run(seed);
            _exit(0);
        }
        wait(&status);
        printf("status %d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
    }
    return 0;
}

#include "common.h"
#include <setjmp.h>
#include <sys/random.h>
#include <sys/timerfd.h>

#ifndef NAP
#define NAP 0
#endif
#ifndef SEED
#define SEED getpid()
#endif
#ifndef TICK
#define TICK 0
#endif

static int rings, drawn, mark;
static sigjmp_buf back;

/* ---- Each node has its own handlers, jumps and stack ---- */

static void ring(int number) { rings++; }
static void jump(int number) { siglongjmp(back, 1); }

static int depth(int levels)
{
    char *own = alloca(1);
    *own = levels;
    return (levels ? depth(levels - 1) : usleep(NAP)) + *own;
}

int signals(void)
{
    char byte;
    int fd = bound(SOCK_DGRAM, 7);
    assert(depth(3) == 6);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ring}, NULL);
    alarm(1);
    FAILS(recv(fd, &byte, 1, 0), EINTR);
    assert(rings == 1 && ms() == 1000 + NAP / 1000);
    signal(SIGALRM, jump);
    if (!sigsetjmp(back, 1))
        alarm(1), recv(fd, &byte, 1, 0), abort();
waited:
    signal(SIGALRM, SIG_DFL);
    alarm(1);
    return pause();
}

/* ---- Draws ---- */

int draws(void)
{
    unsigned char first, second;
    assert(getrandom(&first, 1, 0) == 1 && fread(&second, 1, 1, fopen("/dev/urandom", "r")) == 1);
    srand(SEED);
    drawn = first < 64 && second % 2 && rand() % 2;
    return 0;
}

/* ---- Waiting for ever ---- */

int ticks(void)
{
    timerfd_settime(timerfd_create(CLOCK_MONOTONIC, 0), 0, &(struct itimerspec){{TICK}, {1}}, NULL);
    return pause();
}

/* ---- The order of evaluation, with a wait in it ---- */

static int sum(int a, int b) { return a + b; }
int unordered(void) { return sum(sleep(1), ms() / 1000); }

int unmodelled(void) { return chdir("/tmp") != 0; }

/* The network's draws are not the program's. */
bool coin(double p) { return true; }

int own_coin(void) { return mark = coin(0), connected(SOCK_STREAM, "192.0.2.1", 80) < 0 && ms() < 1000; }

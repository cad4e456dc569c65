/* A timer with no model of time is due in a wait for a signal. Where else it may be due, the bounds stay apart. */
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

volatile sig_atomic_t rang;
void work(void);

static void ring(int number) { rang = 1; }

int main(void)
{
    char byte;
    timer_t timer;
    if (HANDLED)
        signal(SIGALRM, ring);
    if (coin(0.25)) {
        alarm(1);
        WAIT;
        alarm(0);
    }
    return 0;
}

// RUN: -D HANDLED=1 -D 'WAIT=pause()' --prop 'Pmin rang'
// VALUE: 1/4
//
// RUN: -D HANDLED=0 -D 'WAIT=pause()' --prop 'Pmax=? [ F "end" ]'
// VALUE: 3/4
// WHY: the signal kills the program
//
// RUN: -D HANDLED=1 -D 'WAIT=alarm(0), pause()' --prop 'Pmax=? [ F "end" ]'
// VALUE: 3/4
// WHY: no signal comes from outside, so it waits for ever
//
// RUN: -D HANDLED=1 -D 'WAIT=while (!rang)' --prop 'Pmin rang'
// ENCLOSES: 1/4
// SAYS: the moment at which a timer is due
//
// RUN: -D HANDLED=1 -D 'WAIT=again: if (!rang) goto again' --prop 'Pmin rang'
// ENCLOSES: 1/4
//
// RUN: -D HANDLED=1 -D 'WAIT=sleep(2)' --prop 'Pmin rang'
// ENCLOSES: 1/4
//
// RUN: -D HANDLED=1 -D 'WAIT=read(0, &byte, 1)' --prop 'Pmax rang'
// ENCLOSES: 1/4
//
// RUN: -D HANDLED=1 -D 'WAIT=work()' --prop 'Pmax rang'
// ENCLOSES: 1/4
//
// RUN: -D HANDLED=1 -D 'WAIT=ualarm(1, 0)' --prop 'Pmax rang'
// ENCLOSES: 1/4
//
// RUN: -D HANDLED=1 -D 'WAIT=alarm(0), timer_create(0, 0, &timer), timer_settime(timer, 0, &(struct itimerspec){{0}, {1}}, 0), pause()' --prop 'Pmin rang'
// ENCLOSES: 1/4
//
// RUN: -D HANDLED=1 -D 'WAIT=killpg(getpgrp(), SIGALRM)' --prop 'Pmin rang'
// VALUE: 1/4
// ENGINE: game
//
// RUN: -D HANDLED=0 -D 'WAIT=kill(0, SIGTERM)' --prop 'Pmax=? [ F "end" ]'
// VALUE: 3/4

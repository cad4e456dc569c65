/* Waits for a reply under an alarm. */
#include <qprover.h>
#include <signal.h>
#include <unistd.h>

volatile sig_atomic_t timed_out;

static void on_alarm(int number) { timed_out = 1; }

int main(void)
{
    signal(SIGALRM, on_alarm);
    alarm(1);
    if (coin(0.25))
        pause();
    alarm(0);
    return 0;
}

// RUN: --prop 'Pmax timed_out'
// ENCLOSES: 1/4
// WHY: gcc: when the reply is lost, the alarm's handler runs after a second

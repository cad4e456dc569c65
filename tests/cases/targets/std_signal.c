/* Under a strict standard, glibc's `signal` forgets the handler once it has run. */
#include <qprover.h>
#include <signal.h>

bool handler_lost;
static volatile sig_atomic_t interrupts;

static void count(int number)
{
    (void)number;
    interrupts++;
}

int main(void)
{
    signal(SIGINT, count);
    if (coin(0.25))
        raise(SIGINT);
    handler_lost = signal(SIGINT, SIG_IGN) == SIG_DFL;
    return 0;
}

// RUN: --compile-commands std_signal.json --prop 'Pmax handler_lost'
// VALUE: 1/4
// WHY: the handler is reset if it ran; native enumeration with gcc 12 and glibc 2.36 under those flags

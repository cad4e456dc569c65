/* setjmp and longjmp as a time-out: the jump leaves two frames, carries a value, and turns 0 into 1. */
#include <setjmp.h>

static jmp_buf timeout;
int acked, timeouts, resets;

static void wait_for_ack(void)
{
    if (coin(0.3))
        longjmp(timeout, 0);
    if (coin(0.1))
        longjmp(timeout, 2);
}

static void send_block(void)
{
    wait_for_ack();
    acked++;
}

int main(void)
{
    volatile int tries = 0;
    switch (setjmp(timeout)) {
    case 1: timeouts++; break;
    case 2: resets++; acked = 0; break;
    }
    if (++tries > 3)
        return 1;
    while (acked < 2)
        send_block();
    return 0;
}

// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 838665103689/1000000000000
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmax timeouts == 1 && resets == 1'
// VALUE: 5751081/125000000
// WHY: exact: compiled by gcc and run down every choice

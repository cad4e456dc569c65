/* loops/resend.c, with the transfer in a struct, and `goto`. */
#include <qprover.h>
#include <stdint.h>

unsigned __VERIFIER_nondet_uint(void);

struct transfer {
    uint64_t size, offset;
};

static void send_block(struct transfer *transfer)
{
    transfer->offset += coin(0.5) ? 512 : 0;
}

int main(void)
{
    struct transfer transfer = {__VERIFIER_nondet_uint(), 0};
again:
    send_block(&transfer);
    if (transfer.offset < transfer.size)
        goto again;
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 1
// WHY: blocks - acknowledged falls by 1/2 a turn on average

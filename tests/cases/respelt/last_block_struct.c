/* loops/last_block.c, with the request in a struct. */
#include <qprover.h>

unsigned __VERIFIER_nondet_uint(void);

struct request {
    unsigned next, last;
};

static void serve(struct request *request)
{
    while (request->last >= request->next) {
        if (coin(0.1))
            continue;
        request->next += 1;
    }
}

int main(void)
{
    struct request request = {0, __VERIFIER_nondet_uint()};
    if (request.last <= 4000000000u || coin(0.125))
        serve(&request);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// ENGINE: game
// VALUE: 7/8
// WHY: it hangs just if last is 2^32 - 1 and the check is skipped

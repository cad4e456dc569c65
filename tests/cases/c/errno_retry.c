/* errno is one variable, which keeps its value: retry on EINTR and EAGAIN, give up on anything else. */
#include <errno.h>

int reason;

static int transmit(void)
{
    if (coin(0.6))
        return 0;
    errno = coin(0.25) ? ENETUNREACH : ndet(2) ? EINTR : EAGAIN;
    return -1;
}

int main(void)
{
    int budget = 3;
    while (budget > 0 && transmit() < 0) {
        if (errno != EINTR && errno != EAGAIN)
            break;
        budget -= errno == EAGAIN ? 2 : 1;
    }
    reason = errno;
    return budget <= 0;
}

// RUN: --prop 'Pmax reason == ENETUNREACH'
// VALUE: 139/1000
// WHY: exact: compiled by gcc and run down every choice

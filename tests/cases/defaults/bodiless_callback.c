/* The set-up runs once, and can fail. */
#include <pthread.h>
#include <qprover.h>

bool fail;

static void set_up(void)
{
    if (coin(0.25))
        fail = true;
}

int main(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    if (coin(0.01))
        fail = true;
    return 0;
}

// RUN: --prop 'P<=0.02 fail'
// ENCLOSES: 103/400
// WHY: gcc runs `set_up` once, so 1 - 3/4 * 99/100

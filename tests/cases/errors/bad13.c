/* Must be refused: only sequential C has a meaning. As a call with no body, this would give a false 0. */
#include <pthread.h>

extern int delivered;

static void *sender(void *unused)
{
    delivered = coin(0.3);
    return unused;
}

int delivered;

int main(void)
{
    pthread_t id;
    pthread_create(&id, NULL, sender, NULL);
    pthread_join(id, NULL);
    return 0;
}

// RUN: --prop 'Pmax delivered'
// ENGINE: game
// REFUSED: bad13.c:17
// WHY: concurrency is out of scope

/* loops/keepalive.c, with both counters in a struct. */
#include <qprover.h>

struct session {
    long polls, done;
    char timeouts;
} session;

bool closed;

static bool poll_once(struct session *s)
{
    s->done++;
    s->timeouts = coin(0.999) ? 0 : s->timeouts + 1;
    return s->timeouts < 3;
}

int main(void)
{
    session.polls = ndet(2000000000);
    while (session.done != session.polls)
        if (!poll_once(&session)) {
            closed = true;
            return 1;
        }
    return 0;
}

// RUN: --prop 'Pmax closed'
// ENGINE: game
// VALUE: 0.86439377588688009282
// WHY: the longest session is best; power of the 3-state matrix of one poll

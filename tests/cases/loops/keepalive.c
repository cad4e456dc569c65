/* A session lasts for any number of polls below LONGEST. Three timeouts in a row close it early. */
#include <qprover.h>

#ifndef LONGEST
#define LONGEST 2000000000
#endif
#ifndef TIMEOUT
#define TIMEOUT 0.001
#endif

bool closed;

int main(void)
{
    int polls = ndet(LONGEST), timeouts = 0;
    for (int poll = 0; poll < polls; poll++) {
        if (!coin(TIMEOUT)) {
            timeouts = 0;
        } else if (++timeouts == 3) {
            closed = true;
            break;
        }
    }
    return 0;
}

// RUN: --prop 'Pmax closed'
// ENGINE: game
// VALUE: 0.86439377588688009282
// WHY: the longest session is best; power of the 3-state matrix of one poll

// An index has more values than a relation may have rows, so its draw is listed.
#include <qprover.h>

static const char is_reserved[10000] = {[7] = 1, [9999] = 1};

int main(void)
{
    return is_reserved[uniform(10000)];
}

// RUN: --prop 'Pmax exit_status == 1'
// ENGINE: game
// VALUE: 1/5000
// WHY: two of the 10,000 entries are set

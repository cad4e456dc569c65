/* loops/mirror.c, in one function, counting down. */
#include <qprover.h>

bool incomplete;

int main(void)
{
    for (int files = 100000; files; files--) {
        int passes = 6, blocks;
    restart:
        if (!passes--) {
            incomplete = true;
            return 1;
        }
        for (blocks = 1000000; blocks; blocks--)
            if (coin(0.005) && coin(0.005) && coin(0.005))
                goto restart;
    }
    return 0;
}

// RUN: --prop 'Pmax incomplete'
// ENGINE: game
// VALUE: 0.23141683317252900452
// WHY: 1 - (1 - (1 - (1 - LOSS^3)^BLOCKS)^PASSES)^FILES

/* The adversary picks the size of a backlog, and in each step a careful or a hasty way to work on it. */
#include <qprover.h>

extern unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    long open = __VERIFIER_nondet_uint();
    while (open > 0) {
        bool careful = ndet(2);
        reward(careful ? 3 : 1);
        if (coin(careful ? 0.9 : 0.6))
            open--;
        else
            open++;
    }
    return 0;
}

// RUN: --prop Rmax
// ENGINE: game
// VALUE: 21474836475.0
// WHY: (2^32 - 1) times the greater cost per unit of drift, 1 / 0.2; a 64-bit wrap changes less than the tolerance

/* A session hashes each command, and fails once the right ones have taken it through all its stages. */
#include <qprover.h>

extern unsigned __VERIFIER_nondet_uint(void);

#define STAGE(number, command) case number: stage += next == command; break;

int main(void)
{
    unsigned digest = 1, stage = 0;
    for (;;) {
        unsigned next = __VERIFIER_nondet_uint();
        for (int round = 0; round < 8; round++)
            digest = digest * digest + next + (digest >> 7);
        if (digest % 3 == 0)
            continue;
        switch (stage) {
            STAGE(0, 7001) STAGE(1, 19) STAGE(2, 443) STAGE(3, 8080) STAGE(4, 19)
            STAGE(5, 53) STAGE(6, 123) STAGE(7, 7001) STAGE(8, 69) STAGE(9, 514)
        default:
            reach_error();
        }
    }
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
// WHY: the adversary sends each command again until the hash lets it through

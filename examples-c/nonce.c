/* Data too wide to list. The adversary picks two 64-bit numbers, but all that matters is whether they are
 * equal, and the game engine finds that predicate. */
#include <qprover.h>
#include <stdint.h>

bool replayed;

int main(void)
{
    uint64_t last_nonce = __VERIFIER_nondet_ulong();
    uint64_t nonce = __VERIFIER_nondet_ulong();
    bool remembered = !coin(0.01); /* the server forgets when it restarts */
    bool accepted = !remembered || nonce != last_nonce;
    replayed = accepted && nonce == last_nonce;
    return 0;
}

// RUN: --prop 'Pmax replayed'
// ENGINE: game
// VALUE: 0.01
// WHY: the adversary repeats the nonce, and the server has restarted

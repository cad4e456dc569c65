/* A server has 20 features, each on or off for good. For each request it takes the lock of every feature that is on,
 * and then releases them. Is a lock ever released that is not held? */
#include <assert.h>
#include <qprover.h>

extern int __VERIFIER_nondet_int(void);

#define EACH_OF_FIVE(DO, group) DO(group##0) DO(group##1) DO(group##2) DO(group##3) DO(group##4)
#define EACH(DO) EACH_OF_FIVE(DO, a) EACH_OF_FIVE(DO, b) EACH_OF_FIVE(DO, c) EACH_OF_FIVE(DO, d)

#define CONFIGURE(name) int has_##name = __VERIFIER_nondet_int(), holds_##name = 0;
#define TAKE(name) if (has_##name) { assert(!holds_##name); holds_##name = 1; }
#define RELEASE(name) if (has_##name) { assert(holds_##name); holds_##name = 0; }

int main(void)
{
    EACH(CONFIGURE)
#if STYLE == 1
    while (__VERIFIER_nondet_int()) {
        EACH(TAKE)
        EACH(RELEASE)
    }
#else
    enum { IDLE, SERVING, DONE } state = IDLE;
    while (__VERIFIER_nondet_int())
        switch (state) {
        case IDLE:
            EACH(TAKE)
            state = SERVING;
            break;
        case SERVING:
            if (coin(0.5))
                state = DONE;
#if STYLE == 3
            has_d4 = has_d4 || __VERIFIER_nondet_int() == has_a0 * 77 + 123456;
#endif
            break;
        case DONE:
            EACH(RELEASE)
            state = IDLE;
        }
#endif
    return 0;
}

// RUN: -D STYLE=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=2 --prop 'Pmax=? [ F "error" ]' --explain
// ENGINE: game
// VALUE: 0
// SAYS: keeps an inductive invariant of

// RUN: -D STYLE=3 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
// WHY: a feature is turned on while a request is served

/* A pointer whose offset the abstraction does not know must not be taken for one at the start of its object, or for a
 * wrong one. The loop in `takes_long` keeps the first games from settling the value. */
#include <qprover.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

extern unsigned __VERIFIER_nondet_uint(void);
extern void reach_error(void);

char text[8];

struct link {
    struct link *next;
    void *item;
} f, e = {&f, text + 5}, d = {&e, text + 4}, c = {&d, text + 3}, b = {&c, text + 2}, a = {&b, text + 1};

static int takes_long(void)
{
    unsigned limit = __VERIFIER_nondet_uint(), i = 0;
    while (i < limit && (STYLE <= 2 || i < 2000))
        i += 2;
    return i == (STYLE <= 2 ? 100000 : 1000);
}

#if STYLE == 1
static void fail(void) { reach_error(); }

int main(void)
{
    void **slot = malloc(sizeof *slot);
    f.item = fail;
    for (struct link *at = &a; at; at = at->next)
        *slot = at->item;
    if (takes_long())
        ((void (*)(void))*slot)();
    return 0;
}
#elif STYLE == 2
static void say(int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    for (struct link *at = &a; at; at = at->next)
        va_arg(arguments, int);
    vprintf("%d\n", arguments);
    va_end(arguments);
}

int main(void)
{
    say(6, 1, 2, 3, 4, 5, 6, 7);
    if (takes_long())
        reach_error();
    return 0;
}
#else
struct {
    int head[2], body[8];
} message;

struct request {
    int *out;
} request;

void serve(struct request *);

int main(void)
{
#if STYLE == 3
    request.out = message.body;
    for (struct link *at = &a; at; at = at->next)
        request.out++;
#else
    unsigned at = __VERIFIER_nondet_uint();
    request.out = message.body + (at < 8 ? at : 0);
#endif
    if (!takes_long())
        return 0;
    serve(&request);
    if (message.body[6] == 5)
        reach_error();
    return 0;
}
#endif

// RUN: -D STYLE=1 --prop 'Pmax=? [ !"ub" U "error" ]'
// ENGINE: game
// VALUE: 1

// RUN: -D STYLE=2 --prop 'Pmax=? [ !"ub" U "error" ]'
// ENGINE: game
// VALUE: 1

// RUN: -D STYLE=2 --prop 'Pmax=? [ F "ub" ]' --track-values off
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=3 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1

// RUN: -D STYLE=4 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1

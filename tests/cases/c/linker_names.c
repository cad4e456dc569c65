// Aliases, labels and pragmas give one object two names, and constructors run in the order of their definitions.
#include <assert.h>

int original = 1;
#pragma weak second = original

int labelled __asm__("third") = 2;
extern int third;

#pragma redefine_extname old_name new_name
int old_name(void);
int new_name(void) { return 3; }

int inner(void) __asm__("outer");
int inner(void) { return 4; }
int outer(void);

extern int second;
static int order;
static void late(void) __attribute__((constructor));
[[gnu::constructor]] static void early(void) { order = 10 * order + 2; }
static void late(void) { order = 10 * order + 3; }
__attribute__((constructor(200))) static void earliest(void) { order = 10 * order + 1; }

int main(void)
{
    second = 5, third = 6;
    assert(original == 5 && labelled == 6);
    assert(old_name() == 3 && outer() == 4);
    assert(order == 123);
    return 0;
}

// NATIVE
// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1

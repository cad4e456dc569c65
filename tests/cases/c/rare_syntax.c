// Forms that gcc takes and the parser does not, unless they are respelled.
#include <assert.h>
#include <stdalign.h>
#include <stddef.h>

#define pointer_to(T) typeof(typeof(T) *)
#define is_zero(x) ({ __label__ done; int zero = 0; if (x) goto done; zero = 1; done: zero; })

typedef struct { int a, b; } pair;

struct aligned {
    char c;
    alignas(8) char by_number;
    char alignas(long) by_type;
    alignas(16) struct inner { char c; } by_prefix;
};

struct plain { char c; } alignas(16) variable;

static int answer(void) { return 42; }

int main(void)
{
    assert(offsetof(struct aligned, by_number) == 8 && offsetof(struct aligned, by_type) == 16);
    assert(sizeof(struct aligned) == 48 && sizeof(struct inner) == 1 && sizeof(struct plain) == 1);
    assert((sizeof (int[]){ 1, 2, 3 }) == 12 && sizeof (pair){ 0 }.a == 4);
    assert(sizeof(pointer_to(char)) == 8);
    assert(is_zero(0) && !is_zero(is_zero(0)));
    assert((__extension__ (pair){ 1, 2 }).b == 2 && __extension__ (char)257 == 1);
    assert(((int (__attribute__((unused)) *)(void))answer)() == 42);
    goto done;
done:
    return 0;
}

// NATIVE
// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1

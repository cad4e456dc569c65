// gcc gives a member or a variable the alignment that it was placed or declared with.
#include <assert.h>

struct __attribute__((packed)) tight { char a; long b; int c __attribute__((aligned(2))); } tight, *pointer;
struct [[gnu::packed, deprecated]] bracketed { char a; int b; };
struct ignored { char a; int b; } [[gnu::packed]];
struct pair { char a, b; };
typedef int four __attribute__((vector_size(16)));
typedef int eight __attribute__((vector_size(32)));
struct lanes { char a; eight b; };

extern char page __attribute__((aligned(64)));
char page;

#pragma pack(push, outer, 2)
#pragma pack(push, 1)
#pragma pack(3)
struct one { char a; long b; };
#pragma pack(pop, outer)
struct natural { char a; long b; };
#pragma pack(0x4)
struct capped { char a; long b; } capped;
#pragma pack()

int main(void)
{
    _Alignas(16) char local;
    assert(__alignof__(tight.b) == 1 && __alignof__(pointer->c) == 2 && __alignof__(__typeof__(tight.b)) == 8);
    assert(__alignof__(page) == 64 && __alignof__(local) == 16 && __alignof__(page + 1) == 4);
    {
        short page;
        assert(__alignof__(page) == 2);
    }
    assert(_Alignof(int __attribute__((aligned(32)))) == 32);
    assert(sizeof(struct bracketed) == 5 && sizeof(struct ignored) == 8);
    assert(_Alignof(_Atomic struct pair) == 2 && _Alignof(_Atomic(struct pair)) == 2);
    assert(sizeof(struct one) == 9 && sizeof(struct natural) == 16 && __alignof__(capped.b) == 4);
    assert(sizeof(struct lanes) == 64 && __builtin_offsetof(struct lanes, b) == 32);
    assert(sizeof((four){ 1, 2 } < (four){ 3 }) == 16 && sizeof(_Complex long) == 16);
    return 0;
}

// NATIVE
// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1

/* What the models of the C library ask of qprover. No call in a native test may leave what they cover. */
#include <stdlib.h>

long long __qprover_unmodelled(const char *what) { return 0; }
void __qprover_give_up(const char *what) { abort(); }
void __qprover_assumption(const char *what) { abort(); }
size_t __qprover_room(const void *pointer) { abort(); }
long long __qprover_pick(int role, signed char least, long long most) { abort(); }
char *__qprover_some_text(void) { abort(); }
int ndet(int n) { abort(); }
unsigned __VERIFIER_nondet_uint(void) { abort(); }
unsigned long __VERIFIER_nondet_ulong(void) { abort(); }

char *__qprover_variable(const char *name) { return getenv(name); }
void *__qprover_aligned(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }
void __qprover_release(void *pointer) { free(pointer); }

/* The checks of arguments, which the tests all pass. */
int __qprover_same_object(const void *a, const void *b) { return 1; }
void __qprover_apart(int are_apart) {}
void __qprover_string(const char *text, size_t most) {}
void __qprover_readable(const void *buffer, size_t size) {}
void __qprover_writable(void *buffer, size_t size) {}

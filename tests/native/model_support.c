/* What the models of the C library ask of qprover. No call in a native test may leave what they cover. */
#include <stdlib.h>

long __qprover_unmodelled(const char *what) { return 0; }
void __qprover_give_up(const char *what) { abort(); }
void __qprover_assumption(const char *what) { abort(); }
size_t __qprover_room(const void *pointer) { abort(); }
int ndet(int n) { abort(); }
unsigned __VERIFIER_nondet_uint(void) { abort(); }
unsigned long __VERIFIER_nondet_ulong(void) { abort(); }

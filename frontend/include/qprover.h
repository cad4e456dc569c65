/* The calls by which a C program tells qprover of chance, choice and cost.
 *
 * qprover defines __QPROVER__ and sees declarations alone. Any other compiler gets definitions too, so the
 * same file runs natively. There the adversary's choices are random as well, and the text of the
 * environment variable QPROVER_SEED decides them all: the same seed gives the same run. With
 * QPROVER_REPLAY defined, a witness that is linked in decides them instead. */
#ifndef QPROVER_H
#define QPROVER_H

#include <stdbool.h>

/* Each T of __VERIFIER_nondet_T() and nondet_T(), with the type that the call returns. */
#define QPROVER_EACH_TYPE(X)                                                                      \
    X(char, char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short) X(int, int)   \
    X(uint, unsigned) X(long, long) X(ulong, unsigned long) X(longlong, long long)                \
    X(ulonglong, unsigned long long) X(size_t, __SIZE_TYPE__)

#ifdef __QPROVER__

/* True with probability p. */
bool coin(double p);
/* Each of 0 .. n-1 with probability 1/n. */
int uniform(int n);
/* The adversary picks from 0 .. n-1. */
int ndet(int n);
/* Earn r >= 0 in the default reward, or in the named one. */
void reward(double r);
void named_reward(const char *name, double r);
/* Stop the run, without reaching "end", unless the condition holds. */
void __VERIFIER_assume(int condition);
/* Stop the run in "error". */
void reach_error(void);

/* The adversary picks any value of the type. */
bool __VERIFIER_nondet_bool(void);
bool nondet_bool(void);
#define QPROVER_NONDET(name, type)       \
    type __VERIFIER_nondet_##name(void); \
    type nondet_##name(void);

#else

#ifdef QPROVER_REPLAY

/* The witness defines this. `file` is null where the call site is not known. */
unsigned long long qprover_replay(const char *name, double argument, const char *file, int line);

/* The number of the call that is being replayed. It grows along a line, from left to right. */
__attribute__((weak)) int qprover_site;

static inline int qprover_choose(const char *name, double argument, const char *file, int line, int site)
{
    qprover_site = site;
    return (int)qprover_replay(name, argument, file, line);
}

#define coin(p) ((bool)qprover_choose("coin", (p), __FILE__, __LINE__, __COUNTER__))
#define uniform(n) qprover_choose("uniform", (int)(n), __FILE__, __LINE__, __COUNTER__)
#define ndet(n) qprover_choose("ndet", (int)(n), __FILE__, __LINE__, __COUNTER__)
#define QPROVER_ANY qprover_replay(__func__, 0, 0, 0)

#else

/* Declared here because <stdlib.h> would bring in names that qprover does not see. */
extern char *getenv(const char *);

/* Weak, so that all the files of a program share one generator. */
__attribute__((weak)) unsigned long long qprover_state;
__attribute__((weak)) bool qprover_seeded;

/* 64 random bits, by SplitMix64. */
static inline unsigned long long qprover_bits(void)
{
    unsigned long long z;
    if (!qprover_seeded) {
        const char *seed = getenv("QPROVER_SEED");
        while (seed && *seed)
            qprover_state = (qprover_state ^ (unsigned char)*seed++) * 0x100000001b3ULL;
        qprover_seeded = true;
    }
    z = qprover_state += 0x9e3779b97f4a7c15ULL;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ULL;
    z = (z ^ z >> 27) * 0x94d049bb133111ebULL;
    return z ^ z >> 31;
}

static inline bool coin(double p) { return (double)(qprover_bits() >> 11) * 0x1p-53 < p; }
static inline int uniform(int n) { return (int)(qprover_bits() % (unsigned)n); }
static inline int ndet(int n) { return uniform(n); }
#define QPROVER_ANY qprover_bits()

#endif

static inline void reward(double r) { (void)r; }
static inline void named_reward(const char *name, double r) { (void)name, (void)r; }
static inline void reach_error(void) { __builtin_abort(); }

static inline void __VERIFIER_assume(int condition)
{
    if (!condition)
        __builtin_exit(0);
}

static inline bool __VERIFIER_nondet_bool(void) { return QPROVER_ANY & 1; }
static inline bool nondet_bool(void) { return QPROVER_ANY & 1; }
#define QPROVER_NONDET(name, type)                                                  \
    static inline type __VERIFIER_nondet_##name(void) { return (type)QPROVER_ANY; } \
    static inline type nondet_##name(void) { return (type)QPROVER_ANY; }

#endif

QPROVER_EACH_TYPE(QPROVER_NONDET)
#undef QPROVER_ANY
#undef QPROVER_NONDET
#undef QPROVER_EACH_TYPE

#endif

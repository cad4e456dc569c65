/* ---- What differs between qprover and a native build ----
 *
 * qprover__unmodelled(what)    the run does something that the model lacks, so anything may follow
 * qprover__unknown(what, x)    a number that the model lacks; natively it is x
 * qprover__assume(what)        lists an assumption, if a run can get here
 * qprover__hang()              the run waits for ever
 * qprover__alias(name, f)      gives the static function f an external name, unless the program defines that name */

#ifdef __QPROVER__

void __qprover_give_up(const char *what);
long __qprover_unmodelled(const char *what);
void __qprover_assumption(const char *what);
#define qprover__unmodelled(what) __qprover_give_up(what)
#define qprover__unknown(what, natively) __qprover_unmodelled(what)
#define qprover__assume(what) __qprover_assumption(what)
#define qprover__hang() for (;;)
#define qprover__pragma(text) _Pragma(#text)
/* The name takes the type of what it stands for, unless that has no prototype and the file declares the name. */
#define qprover__alias(name, function)                                    \
    long qprover__untyped_##name() __attribute__((__alias__(#function))); \
    qprover__pragma(weak name = qprover__untyped_##name)

#else

/* A strict standard hides `syscall`. */
long qprover__syscall(long number, ...) __asm__("syscall");
#define qprover__unmodelled(what) (fputs("qprover_net.h: " what " is not modelled\n", stderr), abort())
#define qprover__unknown(what, natively) (natively)
#define qprover__assume(what) ((void)0)
#define qprover__hang() (fputs("qprover_net.h: the program waits for ever\n", stderr), abort())

/* clang links its sanitizers first, and their weak definitions would win over other weak ones. */
#ifdef __clang__
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer) || __has_feature(thread_sanitizer)
#define qprover__BINDING ".globl "
#endif
#endif
#ifndef qprover__BINDING
#define qprover__BINDING ".weak "
#endif

/* The assembler lets the same file define the name too, which the compiler does not. */
#define qprover__alias(name, function) \
    __asm__(".ifndef " #name "\n" qprover__BINDING #name "\n.set " #name ", " #function "\n.endif");

#endif

/* Starts the definition of a function of the C library. It gets its name by an alias, so the program's own
 * definition wins, and no C library's prototype can clash with it. */
#define qprover__entry(result, name, parameters)                             \
    static __attribute__((__used__)) result qprover__libc_##name parameters; \
    qprover__alias(name, qprover__libc_##name)                               \
    static result qprover__libc_##name parameters

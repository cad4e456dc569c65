/* A C library may ask for a part of this header, by defining a macro such as __need_size_t. */
#if !defined __need_size_t && !defined __need_ptrdiff_t && !defined __need_wchar_t && !defined __need_wint_t && \
    !defined __need_NULL
#define __need_size_t
#define __need_ptrdiff_t
#define __need_wchar_t
#define __need_NULL
#ifndef _STDDEF_H
#define _STDDEF_H
#undef offsetof
#define offsetof(type, member) __builtin_offsetof(type, member)
#if __STDC_VERSION__ >= 201112L
typedef struct {
    long long __integer __attribute__((__aligned__(__alignof__(long long))));
    long double __real_number __attribute__((__aligned__(__alignof__(long double))));
#if defined __i386__ && !defined __clang__
    _Float128 __quadruple;
#endif
} max_align_t;
#endif
#endif
#endif

#ifdef __need_size_t
typedef __SIZE_TYPE__ size_t;
#endif
#ifdef __need_ptrdiff_t
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif
#ifdef __need_wchar_t
typedef __WCHAR_TYPE__ wchar_t;
#endif
#if defined __need_wint_t && !defined _WINT_T
#define _WINT_T
typedef __WINT_TYPE__ wint_t;
#endif
#ifdef __need_NULL
#undef NULL
#define NULL ((void *)0)
#endif

#undef __need_size_t
#undef __need_ptrdiff_t
#undef __need_wchar_t
#undef __need_wint_t
#undef __need_NULL

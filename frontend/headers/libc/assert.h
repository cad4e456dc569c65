/* It has no guard, since NDEBUG may change between two inclusions. */
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
void __assert_fail(const char *, const char *, unsigned, const char *) __attribute__((__noreturn__));
#define assert(condition) ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __func__))
#endif

#if __STDC_VERSION__ >= 201112L && !defined static_assert
#define static_assert _Static_assert
#endif

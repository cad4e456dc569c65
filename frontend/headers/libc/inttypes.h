#ifndef _INTTYPES_H
#define _INTTYPES_H
#include <stdint.h>

typedef struct { intmax_t quot, rem; } imaxdiv_t;
intmax_t imaxabs(intmax_t);
imaxdiv_t imaxdiv(intmax_t, intmax_t);
intmax_t strtoimax(const char *, char **, int);
uintmax_t strtoumax(const char *, char **, int);

/* The modifiers of length. A type that is as wide as another takes its modifier. */
#if __SIZEOF_INT__ == 4
#define __PRI32 ""
#else
#define __PRI32 "l"
#endif
#if __SIZEOF_LONG__ == 8
#define __PRI64 "l"
#else
#define __PRI64 "ll"
#endif

#define PRId8 "d"
#define PRIi8 "i"
#define PRIo8 "o"
#define PRIu8 "u"
#define PRIx8 "x"
#define PRIX8 "X"

#define PRId16 "d"
#define PRIi16 "i"
#define PRIo16 "o"
#define PRIu16 "u"
#define PRIx16 "x"
#define PRIX16 "X"

#define PRId32 __PRI32 "d"
#define PRIi32 __PRI32 "i"
#define PRIo32 __PRI32 "o"
#define PRIu32 __PRI32 "u"
#define PRIx32 __PRI32 "x"
#define PRIX32 __PRI32 "X"

#define PRId64 __PRI64 "d"
#define PRIi64 __PRI64 "i"
#define PRIo64 __PRI64 "o"
#define PRIu64 __PRI64 "u"
#define PRIx64 __PRI64 "x"
#define PRIX64 __PRI64 "X"

#define PRIdMAX "j" "d"
#define PRIiMAX "j" "i"
#define PRIoMAX "j" "o"
#define PRIuMAX "j" "u"
#define PRIxMAX "j" "x"
#define PRIXMAX "j" "X"

#define PRIdPTR "z" "d"
#define PRIiPTR "z" "i"
#define PRIoPTR "z" "o"
#define PRIuPTR "z" "u"
#define PRIxPTR "z" "x"
#define PRIXPTR "z" "X"
#endif

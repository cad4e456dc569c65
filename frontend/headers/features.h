/* Under -O, glibc's headers would put inline and checking versions in the place of many functions. They do what the
 * plain ones do unless a call is undefined, so the plain ones are kept, which have models. */
#include_next <features.h>
#ifdef __GLIBC__
#undef __USE_EXTERN_INLINES
#undef __USE_FORTIFY_LEVEL
#define __USE_FORTIFY_LEVEL 0
#endif
